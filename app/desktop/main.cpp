#include "app/desktop/desktop.h"

int main(int argc, char *argv[])
{
    return layerscope::runMain(layerscope::desktopProgram(), {argv + 1, argv + argc});
}
