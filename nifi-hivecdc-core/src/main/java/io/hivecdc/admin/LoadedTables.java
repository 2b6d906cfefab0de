package io.hivecdc.admin;

import io.hivecdc.api.Ledger;
import io.hivecdc.ledger.MergedTable;
import io.hivecdc.ledger.Source;
import io.hivecdc.ledger.TableLedger;
import io.hivecdc.model.TableName;
import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.failure.RefusedException;
import io.hivecdc.source.table.SchemaListing;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The Hive tables that the ledger knows to be loaded from a database. */
public record LoadedTables(Ledger ledger, Clock clock) {
    /** Returns those with one of the names, in which * stands for any text. A name without * is taken as it is. */
    public List<TableName> matching(List<String> patterns) {
        Stream<TableName> named =
                patterns.stream().filter(typed -> !typed.contains("*")).map(TableName::parse);
        List<String> wild =
                patterns.stream().filter(typed -> typed.contains("*")).toList();
        List<TableName> found = Stream.concat(
                        named,
                        where(name -> SchemaListing.matches(wild, name.toString()))
                                .map(MergedTable::name))
                .distinct()
                .toList();
        if (found.isEmpty()) {
            throw ErrorCode.NOT_FOUND.refused(
                    "No table that is loaded from a database matches %s. Write Target Table as in sales.* or sales.orders.",
                    patterns);
        }
        return found;
    }

    /** Reads one ledger entry at a time. One that cannot be read is left to its own flow to report. */
    public Stream<MergedTable> where(Predicate<TableName> chosen) {
        return TableStatus.tablesOf(ledger).stream()
                .map(TableName::parse)
                .filter(chosen)
                .flatMap(this::read);
    }

    /** Returns from where a table of any kind is loaded. */
    public Optional<Source> sourceOf(TableName name) {
        return Optional.ofNullable(new TableLedger(ledger, name, clock).read().source());
    }

    private Stream<MergedTable> read(TableName name) {
        try {
            return new TableLedger(ledger, name, clock).read() instanceof MergedTable table
                            && table.source() instanceof Source.Database
                    ? Stream.of(table)
                    : Stream.empty();
        } catch (RefusedException unreadable) {
            return Stream.empty();
        }
    }
}
