#include "core/runs/sql/virtualtable.h"

#include "core/runs/sql/rowindex.h"
#include "core/support/containers.h"

#include <fmt/format.h>

#include <deque>

namespace layerscope {

namespace {

// Every table starts with these.
constexpr size_t runColumn = 0;
constexpr size_t rankColumn = 1;

std::string_view keyOf(const ColumnSpec &spec)
{
    return spec.id.key();
}

/// A way to find rows: the columns whose wanted values SQLite will pass, in this order. It compares them again itself,
/// so a plan may give too many rows, but never too few.
struct Plan {
    std::vector<size_t> columns;
    /// It matches rows by a key, but not by their run.
    bool mixesRuns = false;
};

struct VirtualTable : sqlite3_vtab {
    VirtualTable(const SqlTable &table, SqlContext &shared);

    void addColumnsOf(const Table &table);
    std::string declaration() const;
    /// Whether the value of `run` or `rank` is the same in all rows of a part.
    bool choosesParts(size_t column) const { return column <= rankColumn && !hasOwnRun; }

    const SqlTable &source;
    SqlContext &context;
    std::vector<ColumnSpec> columns = {col::run, col::rank};
    bool hasOwnRun = false;
    std::optional<size_t> idColumn;
    size_t rowCount = 0;
    /// The parts that have rows, and those by their run and their rank.
    std::vector<size_t> parts;
    std::map<std::string, std::vector<size_t>> partsOfRuns;
    std::map<double, std::vector<size_t>> partsOfRanks;
    std::deque<Plan> plans;
    /// By part and columns. Each is made when first needed.
    std::map<std::pair<size_t, std::vector<size_t>>, RowIndex> indexes;
};

VirtualTable::VirtualTable(const SqlTable &table, SqlContext &shared) : sqlite3_vtab{}, source(table), context(shared)
{
    const size_t count = source.partCount(context.runs, context.task);
    for (size_t i = 0; i < count; ++i) {
        context.task.report(static_cast<double>(i) / static_cast<double>(count));
        const SqlTable::Part part = source.part(i, context.runs, context.task);
        if (!part.table)
            continue;
        addColumnsOf(*part.table);
        if (part.table->rowCount == 0)
            continue;
        rowCount += part.table->rowCount;
        parts.push_back(i);
        if (const std::string *run = part.run.text())
            partsOfRuns[*run].push_back(i);
        if (const Number rank = part.rank.number())
            partsOfRanks[*rank].push_back(i);
    }
    context.task.report(1);
    if (columns.size() == 2)
        columns.push_back(col::name);
    if (rowCount == 0)
        context.diagnostics.note({}, fmt::format("The table {} has no rows here.", source.name));
    context.columns[source.name] = columns;
}

void VirtualTable::addColumnsOf(const Table &table)
{
    hasOwnRun = hasOwnRun || table.find(col::run);
    for (const Column &column : table.columns) {
        if (std::ranges::count(columns, keyOf(column.spec), keyOf) > 0)
            continue;
        if (column.rowOf)
            idColumn = columns.size();
        columns.push_back(column.spec);
    }
}

std::string VirtualTable::declaration() const
{
    Names names;
    for (const ColumnSpec &spec : columns)
        names.push_back(sqlName(keyOf(spec)));
    return fmt::format("CREATE TABLE x({})", join(names, ", "));
}

/// Walks the parts that a plan chooses, and in each the rows that it does.
class Cursor : public sqlite3_vtab_cursor
{
public:
    explicit Cursor(VirtualTable &table) : sqlite3_vtab_cursor{}, m_table(table) {}

    void start(const Plan &plan, const std::vector<Value> &wanted)
    {
        m_parts = m_table.parts;
        m_keyColumns.clear();
        m_key.clear();
        for (size_t i = 0; i < wanted.size(); ++i) {
            if (m_table.choosesParts(plan.columns[i])) {
                chooseParts(plan.columns[i], wanted[i]);
            } else {
                m_keyColumns.push_back(plan.columns[i]);
                m_key.push_back(wanted[i]);
            }
        }
        enterNextPart();
    }

    bool isAtEnd() const { return m_at == m_end; }

    void next()
    {
        ++m_at;
        if (isAtEnd())
            enterNextPart();
    }

    int64_t rowId() const { return static_cast<int64_t>(*m_partIndex << 32 | row()); }

    Value cell(size_t column) const
    {
        if (m_columns[column])
            return asSqlValue(m_columns[column]->value(row()));
        if (column == runColumn)
            return m_part.run;
        return column == rankColumn ? m_part.rank : Value();
    }

    VirtualTable &table() const { return m_table; }

private:
    size_t row() const { return m_found.empty() ? m_at : m_found[m_at].row; }

    void chooseParts(size_t column, const Value &wanted)
    {
        const std::vector<size_t> *chosen = nullptr;
        if (column == runColumn && wanted.text())
            chosen = pointerTo(m_table.partsOfRuns, *wanted.text());
        else if (column == rankColumn && wanted.number())
            chosen = pointerTo(m_table.partsOfRanks, *wanted.number());
        if (!chosen)
            m_parts = {};
        else if (chosen->size() < m_parts.size())
            m_parts = *chosen;
    }

    void enterNextPart()
    {
        m_at = 0;
        m_end = 0;
        while (isAtEnd() && !m_parts.empty()) {
            open(m_parts.front());
            m_parts = m_parts.subspan(1);
            findRows();
        }
    }

    void open(size_t part)
    {
        if (m_partIndex == part)
            return;
        m_partIndex = part;
        m_part = m_table.source.part(part, m_table.context.runs, m_table.context.task);
        m_columns.clear();
        for (const ColumnSpec &spec : m_table.columns)
            m_columns.push_back(m_part.table ? m_part.table->findByKey(keyOf(spec)) : nullptr);
    }

    void findRows()
    {
        m_found = {};
        if (!m_part.table || std::ranges::any_of(m_keyColumns, [this](size_t column) { return !m_columns[column]; }))
            return;
        if (m_key.empty()) {
            m_end = m_part.table->rowCount;
        } else if (const auto &rowOf = m_columns[m_keyColumns.front()]->rowOf) {
            const std::optional<int64_t> id = asInteger(m_key.front().number());
            if (const std::optional<size_t> row = id ? rowOf(*id) : std::nullopt) {
                m_at = *row;
                m_end = *row + 1;
            }
        } else {
            m_found = index().find(m_key);
            m_end = m_found.size();
        }
    }

    const RowIndex &index()
    {
        const std::pair key(*m_partIndex, m_keyColumns);
        if (const RowIndex *known = pointerTo(m_table.indexes, key))
            return *known;
        std::vector<const Column *> columns;
        columns.reserve(m_keyColumns.size());
        for (const size_t column : m_keyColumns)
            columns.push_back(m_columns[column]);
        return m_table.indexes.try_emplace(key, columns, m_part.table->rowCount, m_table.context.task).first->second;
    }

    VirtualTable &m_table;
    std::vector<size_t> m_keyColumns;
    std::vector<Value> m_key;
    /// Those that are yet to come.
    std::span<const size_t> m_parts;
    std::optional<size_t> m_partIndex;
    SqlTable::Part m_part;
    std::vector<const Column *> m_columns;
    /// m_at and m_end count in this; or where it is empty, in the part's rows.
    std::span<const RowIndex::Entry> m_found;
    size_t m_at = 0;
    size_t m_end = 0;
};

/// Chooses how to find the rows for the tests `column = value` that SQLite offers, and says what that would cost.
void choosePlan(VirtualTable &table, sqlite3_index_info &offer)
{
    struct Test {
        int constraint;
        size_t column;
        bool isOfConstant;
    };
    std::vector<Test> tests;
    for (int i = 0; i < offer.nConstraint; ++i) {
        const auto &constraint = offer.aConstraint[i];
        sqlite3_value *constant = nullptr;
        if (constraint.usable && constraint.op == SQLITE_INDEX_CONSTRAINT_EQ && constraint.iColumn >= 0 &&
            sqlite3_stricmp(sqlite3_vtab_collation(&offer, i), "BINARY") == 0)
            tests.push_back({.constraint = i,
                             .column = static_cast<size_t>(constraint.iColumn),
                             .isOfConstant = sqlite3_vtab_rhs_value(&offer, i, &constant) == SQLITE_OK});
    }
    const bool isById = std::ranges::any_of(tests, [&](const Test &test) { return test.column == table.idColumn; });
    // An id needs no other column. For a constant, one pass over the rows is cheaper than making an index.
    std::erase_if(tests, [&](const Test &test) {
        return !table.choosesParts(test.column) && (isById ? test.column != table.idColumn : test.isOfConstant);
    });

    Plan plan;
    bool namesRun = false;
    bool hasKey = false;
    for (const Test &test : tests) {
        plan.columns.push_back(test.column);
        offer.aConstraintUsage[test.constraint].argvIndex = static_cast<int>(plan.columns.size());
        const std::string_view key = keyOf(table.columns[test.column]);
        namesRun = namesRun || table.choosesParts(test.column);
        hasKey = hasKey || !table.choosesParts(test.column);
        // A list of names means the same in every run, but a list of ids does not.
        const bool isList = sqlite3_vtab_in(&offer, test.constraint, -1);
        if (!test.isOfConstant && (!isList || key == "id" || key.ends_with("_id")))
            plan.mixesRuns = true;
    }
    plan.mixesRuns = plan.mixesRuns && !namesRun && table.parts.size() > 1;

    constexpr double rowsOfOneKey = 10;
    const auto partCount = static_cast<double>(std::max<size_t>(table.parts.size(), 1));
    double rows = 1 + static_cast<double>(table.rowCount) / partCount;
    if (hasKey)
        rows = std::min(rows, isById ? 1 : rowsOfOneKey);
    if (!namesRun)
        rows *= partCount;
    offer.estimatedRows = static_cast<sqlite3_int64>(rows);
    offer.estimatedCost = rows;
    offer.idxNum = static_cast<int>(table.plans.size());
    table.plans.push_back(std::move(plan));
}

Value valueOf(sqlite3_value *value)
{
    const int type = sqlite3_value_type(value);
    if (type == SQLITE_INTEGER || type == SQLITE_FLOAT)
        return sqlite3_value_double(value);
    if (type != SQLITE_TEXT)
        return {};
    const auto *text = reinterpret_cast<const char *>(sqlite3_value_text(value));
    return std::string_view(text, static_cast<size_t>(sqlite3_value_bytes(value)));
}

/// Counts and ids are integers. Amounts never are, so that dividing them does not round.
void giveResult(sqlite3_context *result, const Value &value, Unit unit)
{
    if (const std::string *text = value.text())
        return sqlite3_result_text64(result, text->data(), text->size(), SQLITE_TRANSIENT, SQLITE_UTF8);
    if (const std::optional<int64_t> whole =
            !isMeasure(unit) || unit == Unit::Count ? asInteger(value.number()) : std::nullopt)
        return sqlite3_result_int64(result, *whole);
    if (const Number number = value.number())
        sqlite3_result_double(result, *number);
}

// What SQLite calls.

template <class Work>
int guarded(SqlContext &context, Work work) noexcept
{
    try {
        work();
        return SQLITE_OK;
    } catch (...) {
        if (!context.failure)
            context.failure = std::current_exception();
        return SQLITE_ERROR;
    }
}

Cursor &cursorOf(sqlite3_vtab_cursor *cursor)
{
    return *static_cast<Cursor *>(cursor);
}

int connect(sqlite3 *database, void *shared, int, const char *const *arguments, sqlite3_vtab **result, char **)
{
    SqlContext &context = *static_cast<SqlContext *>(shared);
    return guarded(context, [&] {
        auto table =
            std::make_unique<VirtualTable>(*std::ranges::find(sqlTables(), arguments[0], &SqlTable::name), context);
        if (sqlite3_declare_vtab(database, table->declaration().c_str()) != SQLITE_OK)
            throw std::runtime_error(sqlite3_errmsg(database));
        *result = table.release();
    });
}

int filter(sqlite3_vtab_cursor *base, int planIndex, const char *, int count, sqlite3_value **values)
{
    Cursor &cursor = cursorOf(base);
    SqlContext &context = cursor.table().context;
    return guarded(context, [&] {
        Plan &plan = cursor.table().plans[planIndex];
        if (std::exchange(plan.mixesRuns, false))
            context.diagnostics.warn(
                {}, "This matches the rows of each run with those of all the others, and each run counts its own ids "
                    "and steps. Unless that is meant, match `run` too, as in: ON b.id = a.parent_id AND b.run = a.run");
        std::vector<Value> wanted;
        std::transform(values, values + count, std::back_inserter(wanted), valueOf);
        cursor.start(plan, wanted);
    });
}

constexpr sqlite3_module makeModule()
{
    // Without xCreate and xUpdate, a table is there by its module's name, and cannot be changed.
    sqlite3_module module{};
    module.xConnect = connect;
    module.xFilter = filter;
    module.xDisconnect = [](sqlite3_vtab *table) {
        delete static_cast<VirtualTable *>(table);
        return SQLITE_OK;
    };
    module.xBestIndex = [](sqlite3_vtab *base, sqlite3_index_info *offer) {
        auto &table = *static_cast<VirtualTable *>(base);
        return guarded(table.context, [&] { choosePlan(table, *offer); });
    };
    module.xOpen = [](sqlite3_vtab *base, sqlite3_vtab_cursor **cursor) {
        auto &table = *static_cast<VirtualTable *>(base);
        return guarded(table.context, [&] { *cursor = new Cursor(table); });
    };
    module.xClose = [](sqlite3_vtab_cursor *cursor) {
        delete &cursorOf(cursor);
        return SQLITE_OK;
    };
    module.xNext = [](sqlite3_vtab_cursor *cursor) {
        return guarded(cursorOf(cursor).table().context, [&] { cursorOf(cursor).next(); });
    };
    module.xEof = [](sqlite3_vtab_cursor *cursor) { return static_cast<int>(cursorOf(cursor).isAtEnd()); };
    module.xColumn = [](sqlite3_vtab_cursor *base, sqlite3_context *result, int column) {
        const Cursor &cursor = cursorOf(base);
        return guarded(cursor.table().context,
                       [&] { giveResult(result, cursor.cell(column), cursor.table().columns[column].unit); });
    };
    module.xRowid = [](sqlite3_vtab_cursor *cursor, sqlite3_int64 *id) {
        *id = cursorOf(cursor).rowId();
        return SQLITE_OK;
    };
    return module;
}

} // namespace

void addVirtualTables(sqlite3 *database, SqlContext &context)
{
    static constexpr sqlite3_module module = makeModule();
    for (const SqlTable &table : sqlTables())
        sqlite3_create_module(database, table.name.c_str(), &module, &context);
}

} // namespace layerscope
