package io.hivecdc.model;

import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.failure.RefusedException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A user's list of column types and names, such as {@code id bigint, "Net Amount" as net decimal(12,2)}. The keys are as typed.
 *
 * @param names the Hive names that take the place of the default ones
 */
public record TypeList(Map<String, ColumnType> types, Map<String, String> names) {
    private static final Pattern RENAMING =
            Pattern.compile("(?i)(\"[^\"]*\"|`[^`]*`|[^\"`\\s]+)\\s+as\\s+(\\w+)(\\s+\\S.*)?");
    private static final Pattern ITEM = Pattern.compile("(?:\"[^\"]*\"|`[^`]*`|\\([^()]*\\)|[^,\\r\\n])++");
    private static final Pattern NAME_AND_TYPE =
            Pattern.compile("(.*[^\\s=])[\\s=]+([a-zA-Z]+)\\s*(?:\\(\\s*(\\d{1,5})\\s*(?:,\\s*(\\d{1,5})\\s*)?\\))?");

    /** Reads a list in which no column may be renamed. */
    public static Map<String, ColumnType> parse(String text) {
        TypeList list = withNames(text);
        if (!list.names.isEmpty()) {
            throw ErrorCode.INVALID_SETTING.refused(
                    "Column Types cannot rename %s here. Leave out the part with 'as'.", list.names.keySet());
        }
        return list.types;
    }

    public static TypeList withNames(String text) {
        Map<String, String> names = new LinkedHashMap<>();
        Map<String, ColumnType> types = new LinkedHashMap<>();
        for (Matcher items = ITEM.matcher(text); items.find(); ) {
            String item = items.group().strip();
            Matcher renaming = RENAMING.matcher(item);
            if (renaming.matches()) {
                names.put(renaming.group(1), renaming.group(2).toLowerCase(Locale.ROOT));
                item = renaming.group(3) == null ? "" : renaming.group(1) + renaming.group(3);
            }
            if (item.isEmpty()) {
                continue;
            }
            Matcher parts = NAME_AND_TYPE.matcher(item);
            if (!parts.matches()) {
                throw notAType(item);
            }
            if (types.put(parts.group(1), type(item, parts)) != null) {
                throw ErrorCode.INVALID_SETTING.refused("Column Types names %s twice. Keep one.", parts.group(1));
            }
        }
        return new TypeList(types, names);
    }

    private static ColumnType type(String item, Matcher parts) {
        String name = parts.group(2).toLowerCase(Locale.ROOT);
        return switch (name) {
            case "boolean", "smallint", "int", "bigint", "float", "double", "string", "binary", "date", "timestamp" ->
                ColumnType.parse(name);
            case "tinyint" -> ColumnType.SMALLINT;
            case "integer" -> ColumnType.INT;
            // Hive silently truncates values that are too long for these two types.
            case "char", "varchar" -> ColumnType.STRING;
            case "decimal", "numeric" -> decimal(item, parts);
            default -> throw notAType(item);
        };
    }

    private static ColumnType decimal(String item, Matcher parts) {
        int precision = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
        int scale = parts.group(4) == null ? 0 : Integer.parseInt(parts.group(4));
        if (precision < 1 || precision > ColumnType.MAX_PRECISION || scale > precision) {
            throw ErrorCode.INVALID_SETTING.refused(
                    "In Column Types, '%s' needs a precision from 1 to 38 and a scale that is no"
                            + " greater, such as decimal(12,2). For more digits use string.",
                    item);
        }
        return ColumnType.decimal(precision, scale);
    }

    private static RefusedException notAType(String item) {
        return ErrorCode.INVALID_SETTING.refused(
                "In Column Types, '%s' is not a column and a type. Write it as in 'id bigint', with"
                        + " boolean, smallint, int, bigint, float, double, decimal(p,s), string, binary, date or timestamp.",
                item);
    }
}
