<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-layerscope-project">
    <comment>Layerscope project</comment>
    <sub-class-of type="application/json"/>
    <icon name="org.layerscope.Layerscope"/>
    <glob pattern="*.layerscope" weight="60"/>
  </mime-type>
  <mime-type type="application/x-layerscope-digest">
    <comment>Layerscope digest</comment>
    <sub-class-of type="application/json"/>
    <icon name="org.layerscope.Layerscope"/>
    <glob pattern="*.lsdigest" weight="60"/>
  </mime-type>
  <mime-type type="application/x-layerscope-json">
    <comment>Neural-network profile</comment>
    <sub-class-of type="application/json"/>
    <icon name="org.layerscope.Layerscope"/>
    <glob pattern="*.pt.trace.json" weight="60"/>
    <glob pattern="*.paddle_trace.json" weight="60"/>
    <glob pattern="*.graph.json" weight="60"/>
    <glob pattern="*.profile.json" weight="60"/>
    <glob pattern="onnxruntime_profile_*.json" weight="60"/>
    <!-- GLib tries no pattern with a star in its middle once *.json fits, so these files need their first bytes. -->
    <magic priority="85"><match type="string" offset="1:4" value="{&quot;cat&quot; : &quot;Session&quot;"/></magic>
  </mime-type>
  <mime-type type="application/x-layerscope-text">
    <comment>Neural-network profile (text)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="org.layerscope.Layerscope"/>
    <glob pattern="exec_graph.xml" weight="60"/>
    <glob pattern="benchmark_average_counters_report.csv" weight="60"/>
    <glob pattern="benchmark_detailed_counters_report.csv" weight="60"/>
    <glob pattern="eval_perf.csv" weight="60"/>
  </mime-type>
  <mime-type type="application/x-layerscope-binary">
    <comment>Neural-network profile (binary)</comment>
    <icon name="org.layerscope.Layerscope"/>
    <glob pattern="*.npd" weight="60"/>
    <glob pattern="*.xplane.pb" weight="60"/>
    <glob pattern="*.paddle_trace.pb" weight="60"/>
    <glob pattern="mediapipe_trace_*.binarypb" weight="60"/>
    <glob pattern="[0-9].binarypb" weight="60"/>
    <glob pattern="[0-9][0-9].binarypb" weight="60"/>
    <magic><match type="string" offset="0" value="VNPD"/></magic>
  </mime-type>
  <!-- An export is named *.sqlite like any database, so only the raw report has a type. It opens the export beside it. -->
  <mime-type type="application/x-layerscope-nsight-report">
    <comment>Nsight Systems report</comment>
    <icon name="org.layerscope.Layerscope"/>
    <glob pattern="*.nsys-rep" weight="40"/>
    <glob pattern="*.qdrep" weight="40"/>
  </mime-type>
  <mime-type type="application/x-layerscope-gzip">
    <comment>Neural-network profile (compressed)</comment>
    <sub-class-of type="application/gzip"/>
    <icon name="org.layerscope.Layerscope"/>
    <glob pattern="*.pt.trace.json.gz" weight="60"/>
    <glob pattern="*.paddle_trace.json.gz" weight="60"/>
    <glob pattern="*.graph.json.gz" weight="60"/>
    <glob pattern="*.profile.json.gz" weight="60"/>
    <glob pattern="onnxruntime_profile_*.json.gz" weight="60"/>
    <glob pattern="*.npd.gz" weight="60"/>
    <glob pattern="*.xplane.pb.gz" weight="60"/>
  </mime-type>
</mime-info>
