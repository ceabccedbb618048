#include "app/cli/commands.h"

int main(int argc, char *argv[])
{
    return layerscope::runMain(layerscope::programWithoutQt(), {argv + 1, argv + argc});
}
