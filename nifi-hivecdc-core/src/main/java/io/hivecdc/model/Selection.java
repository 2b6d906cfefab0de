package io.hivecdc.model;

import com.google.common.base.CharMatcher;
import io.hivecdc.model.failure.ErrorCode;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What to read from a source, as the user typed it.
 *
 * @param columns empty for all
 * @param filter SQL that chooses the rows
 * @param columnTypes a {@link TypeList}
 * @param loadTimeColumn the name of a column to add, for the time of each row's import
 */
public record Selection(
        @Nullable String table,
        @Nullable String query,
        List<String> columns,
        @Nullable String filter,
        @Nullable String columnTypes,
        @Nullable String loadTimeColumn) {
    /** What the ledger and messages call any query, whose text may change with every run. */
    public static final String QUERY_NAME = "the source query";

    private static final Pattern QUOTED_OR_CONDITIONS =
            Pattern.compile("'[^']*+'|\"[^\"]*+\"|--[^\\n]*+|/\\*(?s:.*?)\\*/|(\\\\?\\$CONDITIONS\\b)");

    private static final Pattern ITEM = Pattern.compile("(?:\"[^\"]*\"|`[^`]*`|[^,])++");

    public Selection {
        if ((table == null) == (query == null)) {
            throw ErrorCode.INVALID_SETTING.refused(
                    "Source Table and Source Query are both %s. Give exactly one of them.",
                    table == null ? "empty" : "set");
        }
    }

    public static Selection ofTable(String table) {
        return new Selection(table, null, List.of(), null, null, null);
    }

    /** Splits at the commas that are not inside double quotes or backticks. */
    public static List<String> splitList(String text) {
        return ITEM.matcher(text)
                .results()
                .map(item -> item.group().strip())
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** Names the source in messages. */
    public String name() {
        return table == null ? QUERY_NAME : table;
    }

    /** Returns a user's SQL in parentheses. Our conditions stand outside it, so Sqoop's placeholder is always true. */
    public static String enclose(String sql) {
        String plain = QUOTED_OR_CONDITIONS
                .matcher(CharMatcher.whitespace().or(CharMatcher.is(';')).trimTrailingFrom(sql))
                .replaceAll(found -> found.group(1) == null ? "$0" : "(1 = 1)");
        // The line break ends a comment.
        return "(" + plain + "\n)";
    }
}
