#include "app/cli/commands.h"

#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <csignal>
#include <filesystem>
#include <iostream>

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

/// Refuses what needs Qt, and says which program has it.
class NoDrawing : public Drawing
{
public:
    void checkPicture(const std::string &) const override { refuse(); }
    void checkPage() const override { refuse(); }
    void saveChart(const ChartSpec &, const ChartInput &, const Arguments &, const Names &) const override { refuse(); }
    std::string pageOf(const AnalysisPtr &, const Diagnostics &) const override { refuse(); }
    std::string pageOf(const MultiComparisonPtr &) const override { refuse(); }

private:
    [[noreturn]] static void refuse()
    {
        throw UsageError(
            "layerscope-cli draws nothing. For a chart or an HTML page, give the same command to `layerscope`.");
    }
};

std::string usageOf(const Program &program, const Command &command)
{
    return joinNonEmpty({std::string(program.name), std::string(command.name), std::string(command.operands)}, " ");
}

/// Without a command, that of the program.
void printHelp(const Program &program, const Command &command, std::ostream &out)
{
    if (command.name.empty()) {
        out << "Layerscope shows where a neural network's time goes, in terms of the layers that you wrote.\n\n";
        for (const Command &entry : program.commands)
            out << fmt::format("  {:<48} {}\n", usageOf(program, entry), entry.summary);
        out << fmt::format("\nA PATH is a folder, an archive, a file, or - for standard input.\n`{} COMMAND --help` "
                           "lists a command's options.\n",
                           program.name);
    } else {
        out << usageOf(program, command) << "\n\n" << command.summary << '\n';
    }
    out << '\n';
    for (const OptionSpec &option : command.options)
        out << fmt::format("  {:<24} {}\n", fmt::format("{} {}", option.name, option.value),
                           replaced(option.help, "\n", "\n" + std::string(27, ' ')));
    out << fmt::format("  {:<24} {}\n", "--help, --version", "show this, or the version");
    out << "\nExit status: 0 done, 1 the --fail-above gate tripped, 2 wrong usage, 3 input unreadable or output "
           "unwritable.\n";
}

std::string commandList(const Program &program)
{
    Names names;
    for (const Command &command : program.commands)
        names.emplace_back(command.name);
    return "The commands are: " + joinNonEmpty(names, ", ");
}

/// A bare word that names no file was probably meant as a command.
void refuseMisspeltCommand(const std::string &word, const Program &program)
{
    std::error_code error;
    if (!word.empty() && std::ranges::all_of(word, isLetter) && !std::filesystem::exists(word, error))
        throw UsageError(fmt::format("“{}” is no file, folder or command. {}", word, commandList(program)));
}

/// Takes the command's name off the words. Without one, they are for the window.
Command takeCommand(const Program &program, Names &words)
{
    const std::string first = words.empty() ? "" : words.front();
    const auto named = std::ranges::find(program.commands, first, &Command::name);
    if (!first.empty() && named != program.commands.end()) {
        words.erase(words.begin());
        return *named;
    }
    if (program.commands.front().name.empty()) {
        if (!hasElement(words, "--screenshot"))
            refuseMisspeltCommand(first, program);
        return program.commands.front();
    }
    if (!isAnyOf(first, {"--help", "-h", "--version"}))
        throw UsageError(
            fmt::format("name a command. {}. The window and `export` are in `layerscope`.", commandList(program)));
    return {};
}

ExitStatus dispatch(const Program &program, Names words, Streams streams)
{
    const Command command = takeCommand(program, words);
    const Names options(words.begin(), std::ranges::find(words, "--"));
    if (hasElement(options, "--help") || hasElement(options, "-h"))
        printHelp(program, command, streams.out);
    else if (hasElement(options, "--version"))
        streams.out << program.name << " " LAYERSCOPE_VERSION "\n";
    else
        return command.run(Arguments(words, command.options, command.firstOperand), streams);
    return ExitStatus::Done;
}

} // namespace

std::string inTwoLines(const Names &choices)
{
    const auto half = choices.begin() + std::ssize(choices) / 2;
    return join({choices.begin(), half}, ", ") + ",\n" + join({half, choices.end()}, ", ");
}

std::vector<Command> sharedCommands(const Drawing &drawing)
{
    return {reportCommand(drawing),
            sqlCommand(),
            sourceCommand(),
            diffCommand(drawing),
            compareCommand(drawing),
            digestCommand(),
            {.name = "formats",
             .operands = "",
             .summary = "List the formats, and how to record each.",
             .options = {},
             .run = listFormats}};
}

Program programWithoutQt()
{
    static const NoDrawing noDrawing;
    return {.name = "layerscope-cli", .commands = sharedCommands(noDrawing)};
}

ExitStatus runProgram(const Program &program, const Names &words, Streams streams)
{
    const auto fail = [&](ExitStatus status, std::string_view message) {
        streams.err << program.name << ": ";
        for (const std::string_view line : split(message, "\n"))
            streams.err << printable(line) << '\n';
        return status;
    };
    try {
        const ExitStatus status = dispatch(program, words, streams);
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

int runMain(const Program &program, const Names &words)
{
    // A closed pipe or a file size limit becomes a write error, with its exit status.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    std::ios::sync_with_stdio(false);
    return static_cast<int>(runProgram(program, words, {std::cout, std::cerr}));
}

} // namespace layerscope
