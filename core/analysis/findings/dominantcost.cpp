#include "core/analysis/families.h"
#include "core/analysis/findings/findings.h"
#include "core/analysis/findings/layerset.h"
#include "core/analysis/findings/rules.h"
#include "core/analysis/ranking.h"
#include "core/support/containers.h"
#include "core/table/query.h"

#include <fmt/format.h>

#include <ranges>
#include <unordered_set>

namespace layerscope {

namespace {

constexpr std::string_view rule = "dominant-cost";

std::string_view adviceFor(Family family, bool isIn8Bits)
{
    switch (family) {
    case Family::Matmul:
        if (isIn8Bits)
            return "In 8 bits already, products gain most from fewer features. At a small batch they mostly read their "
                   "weights, so a larger one costs little more.";
        return "Products gain most from a narrower precision. At a small batch they mostly read their weights, so a "
               "larger one costs little more.";
    case Family::Attention:
        return "Attention grows with the square of the sequence: shorten that, and make sure of a fused kernel in 16 "
               "bits.";
    case Family::Convolution:
        if (isIn8Bits)
            return "In 8 bits already, convolutions gain most from a smaller resolution or fewer channels.";
        return "Convolutions gain most from a narrower precision, a smaller resolution or fewer channels.";
    case Family::Normalization:
    case Family::Elementwise:
    case Family::Reduction:
        return "Such work mostly moves memory: fuse it with its neighbours, as a compiler does, or shrink its tensors.";
    case Family::Communication:
        return "That includes waiting for other ranks: compare them in the runs table, and overlap it with "
               "computation.";
    case Family::Copy:
        return "Keep tensors in one place and layout, so that they need no copying.";
    case Family::Other:
        break;
    }
    return "See whether the model can do with a cheaper form of it, or run it on smaller tensors.";
}

/// The finest parts that a run's time divides into: its layers, kernels or operators.
class Parts
{
public:
    explicit Parts(const Analysis &analysis) : m_analysis(analysis), m_profile(analysis.profile())
    {
        if (!m_profile.network.layers.empty() && !m_profile.costModel.layersAreModules()) {
            const Column *time = layerTimeColumn(analysis);
            choose(tables::layers, time ? time->spec.id : ColumnId());
        } else if (!m_profile.calls.items.empty()) {
            choose(tables::deviceItems, analysis.table(tables::deviceItems).rankedBy);
            m_families.emplace(m_profile);
        } else if (analysis.format().hasLandmarks()) {
            choose(tables::operators, col::hostSelf);
            dropAnnotations();
        }
    }

    /// Costliest first.
    const Rows &rows() const { return m_rows; }
    std::string_view noun() const { return m_analysis.kindOf(m_id).noun; }
    const Table &table() const { return m_analysis.table(m_id); }
    Number costOf(uint32_t row) const { return m_time->number(row); }
    /// For operators this includes those inside them, so it can exceed the cost.
    Number longestCallOf(uint32_t row) const
    {
        return table().number(m_id == tables::operators ? col::hostMax : col::max, row);
    }
    std::string nameOf(uint32_t row) const { return formatValue(table().columns.front().shown(row), Unit::Text); }

    std::string shareText(Number cost) const
    {
        return fmt::format("{} of all {}s' {}", percentText(shareOf(cost)), noun(),
                           m_analysis.isInCycles() ? "cycles" : "time");
    }
    Number shareOf(Number cost) const { return percentOf(cost, m_whole); }

    Family familyOf(uint32_t row) const
    {
        const Ref subject = table().subjectsOf(row).front();
        if (m_families && subject.name())
            return m_families->of(subject.name());
        if (!subject.layer())
            return familyOfOperator(nameOf(row));

        const Layer &layer = m_profile.network.layers[subject.layer()];
        const Family ofType = familyOfOperator(layer.type);
        // A generated kernel's type says nothing, and a product may be run as a convolution. Their names tell.
        const Family ofName = familyOfKernel(layer.name);
        const bool runsProduct = ofType == Family::Convolution && ofName == Family::Matmul && !layer.recordedType;
        const bool goesByName = layer.type == "kgen" || runsProduct;
        return goesByName ? ofName : ofType;
    }

    std::string_view adviceOn(uint32_t row) const
    {
        const LayerId layer = table().subjectsOf(row).front().layer();
        if (layer && m_profile.network.layers[layer].isBookkeeping)
            return "It does none of the model's arithmetic. If it waits for input, prefetch that or prepare it ahead.";
        return adviceOnFamilyOf(row);
    }

    std::string_view adviceOnFamilyOf(uint32_t row) const
    {
        const LayerId layer = table().subjectsOf(row).front().layer();
        return adviceFor(familyOf(row), layer && contains(m_profile.network.layers[layer].precision, "INT8"));
    }

private:
    void choose(TableId id, ColumnId time)
    {
        m_id = id;
        m_time = table().find(time);
        if (!m_time)
            return;
        m_whole = table().total(time);
        m_rows = filterRows(
            table(), [this](size_t row) { return m_time->number(row) > 0.0 && !table().subjectsOf(row).empty(); });
        sortRows(m_rows, m_time->value, true);
    }

    /// An annotation's own time is only what no operator in it accounts for.
    void dropAnnotations()
    {
        std::unordered_set<StringId> operators;
        for (const OperatorCall &call : m_profile.calls.operators) {
            if (m_profile.timeline.events.role[call.event] == Role::Operator)
                operators.insert(call.name);
        }
        std::erase_if(m_rows,
                      [&](uint32_t row) { return !operators.contains(table().subjectsOf(row).front().name()); });
    }

    const Analysis &m_analysis;
    const Profile &m_profile;
    TableId m_id;
    const Column *m_time = nullptr;
    Number m_whole;
    Rows m_rows;
    std::optional<Families> m_families;
};

/// Whether a finding that can be acted on is about that part, with much of its time at stake.
bool isAdvisedOn(Ref subject, Number cost, const Findings &findings)
{
    return std::ranges::any_of(findings, [&](const Finding &finding) {
        if (!finding.isActionable || finding.leads ||
            (finding.saving ? finding.saving : finding.cost) < scaled(cost, 1.0 / 3))
            return false;
        // In a framework's trace, findings are about calls or steps, which hold the kernel or operator.
        return !subject.layer() || hasElement(finding.subjects, subject);
    });
}

/// A call that took far longer than its part's others, which makes the part look costly.
std::optional<Finding> outlierOf(const Analysis &analysis, const Parts &parts, uint32_t row)
{
    constexpr double fewestCalls = 3;
    constexpr double leastFactor = 5;
    constexpr double leastPercent = 15;
    const double cost = parts.costOf(row).value_or(0);
    const double calls = parts.table().number(col::calls, row).value_or(0);
    const double longest = parts.longestCallOf(row).value_or(0);
    if (calls < fewestCalls || longest <= cost / 2 || longest > cost || analysis.profile().costModel.lacksCalls())
        return std::nullopt;
    const double usual = (cost - longest) / (calls - 1);
    if (longest < leastFactor * usual || parts.shareOf(longest - usual) < leastPercent)
        return std::nullopt;
    return Finding{
        .rule = "outlier-call",
        .title = "One call skews the figures",
        .subject = firstAndMore(parts.nameOf(row), 1),
        .cost = longest - usual,
        .evidence = fmt::format("One call takes {}, against a mean of {} for its others. That is {}.",
                                timeText(longest), timeText(usual), parts.shareText(longest)),
        .advice = "It is likely warm-up or a hiccup: find its step in the steps table, leave that out, and look again.",
        .subjects = parts.table().subjectsOf(row),
        .leads = true};
}

/// Under three steps, the long call may simply be the one with the largest tensors.
std::optional<Finding> outlierAmong(const Analysis &analysis, const Parts &parts)
{
    constexpr size_t fewestSteps = 3;
    constexpr size_t mostCandidates = 6; // No more parts can hold 15% each.
    if (analysis.table(tables::steps).rowCount < fewestSteps)
        return std::nullopt;
    for (const uint32_t row : parts.rows() | std::views::take(mostCandidates)) {
        if (std::optional<Finding> finding = outlierOf(analysis, parts, row))
            return finding;
    }
    return std::nullopt;
}

std::optional<Finding> dominantPartOf(const Parts &parts, const Findings &findings)
{
    constexpr double leastPercent = 20;
    constexpr double fewestCalls = 3;
    constexpr double clearLead = 1.2;
    const uint32_t row = parts.rows().front();
    const Number cost = parts.costOf(row);
    const Refs subjects = parts.table().subjectsOf(row);
    if (parts.shareOf(cost) < leastPercent || isAdvisedOn(subjects.front(), cost, findings))
        return std::nullopt;
    const bool standsOut = parts.rows().size() < 2 || cost > scaled(parts.costOf(parts.rows()[1]), clearLead);
    Finding finding{.rule = rule,
                    .title = standsOut ? "One part outweighs the rest" : "The costliest part",
                    .subject = firstAndMore(parts.nameOf(row), 1),
                    .cost = cost,
                    .evidence = fmt::format("It alone takes {}.", parts.shareText(cost)),
                    .advice = std::string(parts.adviceOn(row)),
                    .subjects = subjects};
    const Number longest = parts.longestCallOf(row);
    if (parts.table().number(col::calls, row) >= fewestCalls && longest > scaled(cost, 0.5) && longest <= cost) {
        finding.evidence += fmt::format(" Most of that is one call, of {}.", timeText(longest));
        finding.advice = "If that call is warm-up, record after it. Otherwise: " + finding.advice;
    }
    return finding;
}

std::optional<Finding> dominantFamilyOf(const Parts &parts)
{
    constexpr double leastPercent = 20;
    std::map<Family, std::pair<Number, Rows>> families;
    for (const uint32_t row : parts.rows()) {
        auto &[cost, rows] = families[parts.familyOf(row)];
        accumulate(cost, parts.costOf(row));
        rows.push_back(row);
    }
    // A lone part has been judged already.
    std::erase_if(families,
                  [](const auto &entry) { return entry.first == Family::Other || entry.second.second.size() == 1; });
    const auto greatest = std::ranges::max_element(families, {}, [](const auto &entry) { return entry.second.first; });
    if (greatest == families.end() || parts.shareOf(greatest->second.first) < leastPercent)
        return std::nullopt;
    const auto &[cost, rows] = greatest->second;
    Refs subjects;
    for (const uint32_t row : rows)
        appendAll(subjects, parts.table().subjectsOf(row));
    return Finding{.rule = rule,
                   .title = "The costliest kind of work",
                   .subject = firstAndMore(parts.nameOf(rows.front()), rows.size()),
                   .cost = cost,
                   .evidence =
                       fmt::format("Going by their names, {} are {} work, and take {}.",
                                   counted(rows.size(), parts.noun()), nameOf(greatest->first), parts.shareText(cost)),
                   .advice = std::string(parts.adviceOnFamilyOf(rows.front())),
                   .subjects = std::move(subjects)};
}

/// Whether any finding stands for a twentieth of the run.
bool hasSizeableAdvice(const Analysis &analysis, const Findings &findings)
{
    constexpr double leastPercent = 5;
    const Number whole = judgedTime(analysis);
    return std::ranges::any_of(findings, [&](const Finding &finding) {
        return finding.isActionable && !finding.leads && percentOf(stakeOf(finding), whole) >= leastPercent;
    });
}

} // namespace

void findDominantCost(const Analysis &analysis, Findings &findings)
{
    constexpr size_t fewestParts = 8;
    if (std::ranges::count(findings, launchTimesRule, &Finding::rule) > 0)
        return;
    const Parts parts(analysis);
    if (parts.rows().size() < fewestParts)
        return;
    // While one call skews the shares, they say nothing about which part dominates.
    if (std::optional<Finding> outlier = outlierAmong(analysis, parts)) {
        const auto warmUp = std::ranges::find(findings, warmUpRule, &Finding::rule);
        if (warmUp == findings.end() || warmUp->cost < outlier->cost)
            findings.push_back(std::move(*outlier));
        return;
    }
    std::optional<Finding> finding = dominantPartOf(parts, findings);
    if (!finding && !hasSizeableAdvice(analysis, findings))
        finding = dominantFamilyOf(parts);
    if (finding)
        findings.push_back(std::move(*finding));
}

} // namespace layerscope
