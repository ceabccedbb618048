<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.layerscope.Layerscope</id>
  <name>Layerscope</name>
  <summary>See where a neural network's time goes</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Layerscope reads profiles from TensorRT, Nsight Systems, Vivante and Rockchip NPUs, ONNX Runtime, OpenVINO, LiteRT,
      PyTorch, JAX, Paddle, TensorFlow and MediaPipe.
      It traces fused layers back to the layers that you wrote, compares runs, and exports charts.
    </p>
  </description>
  <launchable type="desktop-id">org.layerscope.Layerscope.desktop</launchable>
  <provides><binary>layerscope</binary></provides>
  <content_rating type="oars-1.1"/>
  <releases><release version="0.1.0" date="2026-12-25"/></releases>
</component>
