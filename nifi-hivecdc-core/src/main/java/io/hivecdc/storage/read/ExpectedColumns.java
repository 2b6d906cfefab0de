package io.hivecdc.storage.read;

import io.hivecdc.model.ColumnType;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/**
 * What is known of a file before it is read. It helps to find a header, and to tell a broken quote from a long value.
 *
 * @param required the names, as typed, that the header must have
 * @param known the columns that the table has, in their order
 * @param typed the names, as typed, of the columns that were given a type
 * @param types gives the type of the named column, which is string for an unknown one
 */
public record ExpectedColumns(
        List<String> required, List<String> known, Collection<String> typed, Function<String, ColumnType> types) {}
