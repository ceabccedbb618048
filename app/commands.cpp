#include "app/commands.h"

#include "core/support/containers.h"

#include <fmt/core.h>

#include <ostream>

namespace layerscope {
namespace {

ExitStatus listFormats(const Arguments &, Streams streams)
{
    for (const Reader *reader : allReaders()) {
        const FormatInfo info = reader->info();
        streams.out << fmt::format("{} ({})\n  Open {}.\n\n    {}\n\n", info.title, info.id, info.files,
                                   replaced(info.recipe, "\n", "\n    "));
    }
    return ExitStatus::Done;
}

std::vector<Command> allCommands()
{
    return {windowCommand(), reportCommand(),
            exportCommand(), sourceCommand(),
            diffCommand(),   {"formats", "", "List the formats, and how to record each.", {}, listFormats}};
}

std::string usageOf(const Command &command)
{
    return std::string(
        trimmed(fmt::format("layerscope {}", trimmed(fmt::format("{} {}", command.name, command.operands)))));
}

void printHelp(const Command &command, std::ostream &out)
{
    if (command.name.empty()) {
        out << "Layerscope shows where a neural network's time goes, in terms of the layers that you wrote.\n\n";
        for (const Command &entry : allCommands())
            out << fmt::format("  {:<48} {}\n", usageOf(entry), entry.summary);
        out << "\nA PATH is a folder, an archive or a file. `layerscope COMMAND --help` lists a command's options.\n";
    } else {
        out << usageOf(command) << "\n\n" << command.summary << '\n';
    }
    out << '\n';
    for (const OptionSpec &option : command.options)
        out << fmt::format("  {:<24} {}\n", fmt::format("{} {}", option.name, option.value),
                           replaced(option.help, "\n", "\n" + std::string(27, ' ')));
    out << fmt::format("  {:<24} {}\n", "--help, --version", "show this, or the version");
    out << "\nExit status: 0 done, 1 the --fail-above gate tripped, 2 wrong usage, 3 input unreadable or output "
           "unwritable.\n";
}

ExitStatus dispatch(Names words, Streams streams)
{
    const std::vector<Command> commands = allCommands();
    auto command =
        std::ranges::find(commands.begin() + 1, commands.end(), words.empty() ? "" : words.front(), &Command::name);
    if (command == commands.end())
        command = commands.begin();
    else
        words.erase(words.begin());
    const Names options(words.begin(), std::ranges::find(words, "--"));
    if (holds(options, "--help") || holds(options, "-h"))
        printHelp(*command, streams.out);
    else if (holds(options, "--version"))
        streams.out << "layerscope " LAYERSCOPE_VERSION "\n";
    else
        return command->run(Arguments(words, command->options), streams);
    return ExitStatus::Done;
}

} // namespace

ExitStatus runCommandLine(const Names &words, Streams streams)
{
    const auto fail = [&](ExitStatus status, std::string_view message) {
        streams.err << "layerscope: ";
        for (const std::string_view line : split(message, "\n"))
            streams.err << printable(line) << '\n';
        return status;
    };
    try {
        const ExitStatus status = dispatch(words, streams);
        return streams.out.flush() ? status
                                   : fail(ExitStatus::BadFile,
                                          "standard output cannot be written: the disk is full or the pipe is closed.");
    } catch (const UsageError &error) {
        return fail(ExitStatus::WrongUsage, std::string(error.what()) + "\nTry --help.");
    } catch (const std::bad_alloc &) {
        return fail(ExitStatus::BadFile, "there is not enough memory.");
    } catch (const std::exception &error) {
        return fail(ExitStatus::BadFile, error.what());
    }
}

} // namespace layerscope
