#include "app/commands.h"

#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <filesystem>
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
    return {windowCommand(),
            reportCommand(),
            exportCommand(),
            sourceCommand(),
            diffCommand(),
            compareCommand(),
            {.name = "formats",
             .operands = "",
             .summary = "List the formats, and how to record each.",
             .options = {},
             .run = listFormats}};
}

std::string usageOf(const Command &command)
{
    return joinNonEmpty({"layerscope", std::string(command.name), std::string(command.operands)}, " ");
}

void printHelp(const Command &command, std::ostream &out)
{
    if (command.name.empty()) {
        out << "Layerscope shows where a neural network's time goes, in terms of the layers that you wrote.\n\n";
        for (const Command &entry : allCommands())
            out << fmt::format("  {:<48} {}\n", usageOf(entry), entry.summary);
        out << "\nA PATH is a folder, an archive, a file, or - for standard input.\n`layerscope COMMAND --help` lists "
               "a command's options.\n";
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

/// A bare word that names no file was probably meant as a command.
void refuseMisspeltCommand(const std::string &word, const std::vector<Command> &commands)
{
    std::error_code error;
    if (word.empty() || !std::ranges::all_of(word, isLetter) || std::filesystem::exists(word, error))
        return;
    Names names;
    for (const Command &command : commands)
        names.emplace_back(command.name);
    throw UsageError(
        fmt::format("“{}” is no file, folder or command. The commands are: {}", word, joinNonEmpty(names, ", ")));
}

ExitStatus dispatch(Names words, Streams streams)
{
    const std::vector<Command> commands = allCommands();
    // Without the name of a command, the words are for the window.
    auto command = commands.begin();
    if (!words.empty()) {
        const auto named = std::ranges::find(commands.begin() + 1, commands.end(), words.front(), &Command::name);
        if (named != commands.end()) {
            command = named;
            words.erase(words.begin());
        } else if (!hasElement(words, "--screenshot")) {
            refuseMisspeltCommand(words.front(), commands);
        }
    }
    const Names options(words.begin(), std::ranges::find(words, "--"));
    if (hasElement(options, "--help") || hasElement(options, "-h"))
        printHelp(*command, streams.out);
    else if (hasElement(options, "--version"))
        streams.out << "layerscope " LAYERSCOPE_VERSION "\n";
    else
        return command->run(Arguments(words, command->options), streams);
    return ExitStatus::Done;
}

} // namespace

std::string inTwoLines(const Names &choices)
{
    const auto half = choices.begin() + std::ssize(choices) / 2;
    return join({choices.begin(), half}, ", ") + ",\n" + join({half, choices.end()}, ", ");
}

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
        streams.out.flush();
        if (!streams.out)
            return fail(ExitStatus::BadFile,
                        "standard output cannot be written: the disk is full or the pipe is closed.");
        return status;
    } catch (const UsageError &error) {
        return fail(ExitStatus::WrongUsage, std::string(error.what()) + "\nTry --help.");
    } catch (const std::bad_alloc &) {
        return fail(ExitStatus::BadFile, "there is not enough memory.");
    } catch (const std::exception &error) {
        return fail(ExitStatus::BadFile, error.what());
    }
}

} // namespace layerscope
