package io.hivecdc.ledger;

import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.mask.Masks;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The kind of table that a step works on. It takes a name that is free for it, and refuses one of another kind. */
public final class TableKind<S extends TableState> {
    private static final String OTHER_TARGET = "Choose another Target Table.";

    /** For an operator's actions. */
    public static final TableKind<TableState> ANY = new TableKind<>(Optional::of, OTHER_TARGET);

    /** Any table that is in Hive already. */
    public static final TableKind<HiveState> HIVE = new TableKind<>(state -> as(HiveState.class, state), OTHER_TARGET);

    public static final TableKind<MergedTable> MERGED = new TableKind<>(
            state -> as(MergedTable.class, state)
                    .or(() -> ifFree(state)
                            .map(history -> new MergedTable(
                                    state.header(),
                                    null,
                                    List.of(),
                                    state.watermark(),
                                    LoadedFiles.NONE,
                                    null,
                                    null,
                                    history,
                                    Shown.NOTHING,
                                    List.of(),
                                    null,
                                    Checks.NONE,
                                    0,
                                    List.of(),
                                    Masks.NONE,
                                    null))),
            OTHER_TARGET);

    public static final TableKind<DirectoryImport> DIRECTORY = new TableKind<>(
            state -> as(DirectoryImport.class, state)
                    .or(() -> ifFree(state)
                            .map(history -> new DirectoryImport(
                                    state.header(),
                                    null,
                                    List.of(),
                                    state.watermark(),
                                    history,
                                    null,
                                    null,
                                    Masks.NONE))),
            OTHER_TARGET);

    public static final TableKind<OverwrittenTable> OVERWRITTEN = new TableKind<>(
            state -> as(OverwrittenTable.class, state)
                    .or(() -> asUserTable(state)
                            .map(table -> new OverwrittenTable(
                                    table.header(),
                                    table.workDatabase(),
                                    List.of(),
                                    null,
                                    table.watermark(),
                                    table.history(),
                                    Shown.NOTHING))),
            OTHER_TARGET);

    public static final TableKind<LogState> LOG = new TableKind<>(
            state -> as(LogState.class, state)
                    .or(() -> as(EmptyTable.class, state)
                            .map(empty -> new LogState(empty.header(), null, Map.of(), null, 0))),
            "Choose another Target Database.");

    public static final TableKind<UserTable> USER_TABLE = new TableKind<>(
            TableKind::asUserTable, "Empty Existing Table if this processor made it, or choose another Target Table.");

    private final Function<TableState, Optional<S>> adoption;
    private final String remedy;

    private TableKind(Function<TableState, Optional<S>> adoption, String remedy) {
        this.adoption = adoption;
        this.remedy = remedy;
    }

    /** It takes no name that has a watermark: two loads that shared one would each miss the rows that the other has read. */
    public static TableKind<WarehouseLoad> loadOf(String target) {
        return new TableKind<>(
                state -> as(WarehouseLoad.class, state)
                        .filter(load -> load.target().equals(target))
                        .or(() -> ifFree(state)
                                .filter(history -> state.watermark() == null)
                                .map(history -> new WarehouseLoad(
                                        state.header(), target, 0, null, List.of(), null, List.of()))),
                "Give the load of %s another name: Load Name, or Target Table of its TrackWatermark."
                        .formatted(target));
    }

    /** Returns the same kind, for a step whose table is named by another property. */
    public TableKind<S> withRemedy(String other) {
        return new TableKind<>(adoption, other);
    }

    /** Returns the state as one of this kind, or refuses it. */
    public S of(TableState state) {
        return adoption.apply(state)
                .orElseThrow(() -> ErrorCode.WRONG_TABLE_KIND.refused(
                        "In the ledger, %s names %s. %s", state.table(), state.purpose(), remedy));
    }

    /** Until a generation is published, an overwrite may change between its own table and the user's. */
    private static Optional<UserTable> asUserTable(TableState state) {
        if (state instanceof OverwrittenTable table
                && table.history().published().isEmpty()) {
            return Optional.of(new UserTable(table.header(), table.workDatabase(), table.watermark(), table.history()));
        }
        return as(UserTable.class, state)
                .or(() -> ifFree(state)
                        .map(history -> new UserTable(
                                state.header(),
                                HiveState.defaultWorkDatabase(state.name()),
                                state.watermark(),
                                history)));
    }

    /** Returns the history to go on with, if the name holds no rows. A failed first import has used up batch numbers. */
    private static Optional<History> ifFree(TableState state) {
        if (state instanceof BatchState table) {
            return Optional.of(table.history())
                    .filter(history ->
                            table.source() == null && history.batches().isEmpty());
        }
        return state instanceof EmptyTable || state instanceof WatermarkOnly
                ? Optional.of(History.EMPTY)
                : Optional.empty();
    }

    private static <S> Optional<S> as(Class<S> type, TableState state) {
        return Optional.of(state).filter(type::isInstance).map(type::cast);
    }
}
