import struct

import duckdb
import pandas
import polars
import pyarrow as pa
import pyarrow.parquet
import pytest
from support import array, fixed, selected, structure, trace, unsigned

import ctf2

STRING = {"type": "null-terminated-string"}
LABELS = {"low": [[0, 1]], "high": [[2, 2]]}
ADDRESS = 0xFFFF_8880_1234_5679
TIME = structure(time=unsigned(roles=["default-clock-timestamp"]))


def read(folder, **options):
    table = pa.table(ctf2.open(folder, **options).table("e"))
    table.validate(full=True)
    return table


@pytest.mark.parametrize(
    ("field", "data", "kind", "value"),
    [
        (unsigned(64), struct.pack("<Q", ADDRESS), pa.uint64(), ADDRESS),
        (unsigned(24), b"\xff\xff\xff", pa.uint32(), 2**24 - 1),
        (fixed("signed-integer", 8), b"\x80", pa.int8(), -128),
        (fixed("signed-integer", 40), b"\xfe\xff\xff\xff\xff", pa.int64(), -2),
        ({"type": "variable-length-signed-integer"}, b"\x7f", pa.int64(), -1),
        (fixed("bit-array", 16), b"\1\2", pa.uint16(), 0x201),
        (fixed("bit-array", 72), bytes(range(9)), pa.binary(), bytes(range(9))[::-1]),
        (fixed("boolean", 8), b"\2", pa.bool_(), True),
        (fixed("floating-point-number", 16), struct.pack("<e", 1.5), pa.float32(), 1.5),
        (fixed("floating-point-number", 64), struct.pack("<d", 0.1), pa.float64(), 0.1),
        (STRING, "é\0".encode(), pa.string(), "é"),
        (STRING | {"encoding": "utf-16be"}, "é\0".encode("utf-16be"), pa.string(), "é"),
        ({"type": "static-length-blob", "length": 2}, b"\0\1", pa.binary(), b"\0\1"),
        (array(2, array(1, unsigned())), b"\1\2", pa.list_(pa.list_(pa.uint8())), [[1], [2]]),
        (
            structure(a=STRING, b=structure()),
            b"\0",
            pa.struct({"a": pa.string(), "b": pa.bool_()}),
            {"a": "", "b": True},
        ),
    ],
)
def test_each_field_has_its_exact_type(field, data, kind, value):
    column = read(trace("t", structure(x=field), data * 2))["x"]
    assert (column.type, column.to_pylist()) == (kind, [value, value])


def test_labels_stand_beside_their_numbers():
    payload = structure(
        one=unsigned(mappings=LABELS),
        many=unsigned(mappings=LABELS | {"any": [[0, 2]]}),
        bits=fixed("bit-map", 8, flags=LABELS),
        row=array(2, unsigned(mappings=LABELS)),
    )
    assert read(trace("t", payload, bytes([2, 1, 7, 0, 9, 9, 9, 8, 2, 2]))).to_pydict() == {
        "ns": [None, None],
        "one": [2, 9],
        "one_label": ["high", None],
        "many": [1, 9],
        "many_labels": [["low", "any"], []],
        "bits": [7, 8],
        "bits_labels": [["low", "high"], []],
        "row": [[0, 9], [2, 2]],
        "row_labels": [["low", None], ["high", "high"]],
    }


def sparse_trace():
    options = [
        {"name": "text", "selector-field-ranges": [[0, 0]], "field-class": STRING},
        {"selector-field-ranges": [[1, 1]], "field-class": structure(n=unsigned(mappings=LABELS))},
        {"name": "none", "selector-field-ranges": [[2, 2]], "field-class": structure()},
    ]
    payload = structure(
        k=unsigned(),
        v=selected("variant", "k", options=options),
        o=selected("optional", "k", selector_field_ranges=[[2, 2]], field_class=unsigned(64)),
    )
    return trace("t", payload, b"\0a\0" + b"\1\2" + b"\2" + struct.pack("<Q", ADDRESS))


def test_a_variant_is_a_struct_and_an_optional_a_null():
    table = read(sparse_trace())
    assert table["o"].to_pylist() == [None, None, ADDRESS]
    assert table["v"].to_pylist() == [
        {"text": "a", "option_1": None, "none": None},
        {"text": None, "option_1": {"n": 2, "n_label": "high"}, "none": None},
        {"text": None, "option_1": None, "none": True},
    ]


def test_every_reader_takes_it_again_and_again_and_rounds_nothing():
    events = ctf2.open(sparse_trace()).table("e")
    for _ in range(2):
        assert polars.DataFrame(events)["o"][2] == ADDRESS
        assert int(pandas.DataFrame.from_arrow(events)["o"][2]) == ADDRESS
        assert duckdb.sql("select max(o), count(v.text) from events").fetchall() == [(ADDRESS, 1)]
    pyarrow.parquet.write_table(pa.table(events), "e.parquet")
    assert pyarrow.parquet.read_table("e.parquet").to_pylist() == pa.table(events).to_pylist()
    assert pa.schema(events).names == events.columns == ["ns", "k", "v", "o"]


def test_names_that_clash():
    byte = unsigned()
    folder = trace(
        "t",
        structure(ns=byte, a=unsigned(mappings=LABELS), a_label=byte, context_a=byte),
        bytes([7, 9, 6, 5, 4, 2, 1, 0]),
        clock={},
        packet_context=structure(a=byte),
        event_record_header=structure(time=unsigned(roles=["default-clock-timestamp"]), a=byte),
        event_record_common_context=structure(a=byte),
    )
    assert list(read(folder).to_pylist()[0].items()) == [
        ("ns", 9),
        ("packet_a", 7),
        ("header_a", 6),
        ("context_a_2", 5),
        ("payload_ns", 4),
        ("a", 2),
        ("a_label_2", "high"),
        ("a_label", 1),
        ("context_a", 0),
    ]


def test_classes_of_one_name_share_a_table():
    trace("tree/new", structure(n=unsigned(16), x=STRING, more=unsigned()), b"\0\1a\0\3")
    trace("tree/old", structure(x=unsigned(), n=unsigned()), b"\4\5")
    table = read("tree")
    assert table["n"].type == pa.uint16()
    assert table.drop_columns("ns").to_pylist() == [
        {"trace": "new", "n": 256, "x": "a", "more": 3, "payload_x": None},
        {"trace": "old", "n": 5, "x": None, "more": None, "payload_x": 4},
    ]


def test_a_class_with_no_name_goes_by_its_id():
    metadata = trace("t", structure(n=unsigned()), b"\7") / "metadata"
    metadata.write_text(metadata.read_text().replace('"name": "e", ', ""))
    recording = ctf2.open("t")
    assert recording.event_names == ["#0"]
    assert pa.table(recording.table("#0"))["n"].to_pylist() == [7]


def test_a_table_has_the_events_of_its_choice():
    recording, choice = ctf2.open("store"), {"begin": "+1ms", "limit": 70}
    events = recording.events("store:write_end", **choice)
    rows = [{"ns": it.ns, **it.packet_context, **it.common_context, **it.payload} for it in events]
    assert len(rows) == 70
    assert pa.table(recording.table("store:write_end", **choice)).to_pylist() == rows
    assert pa.table(recording.table("store:write_end", limit=0)).num_rows == 0


def test_it_comes_in_batches_of_a_bounded_size():
    small = read(trace("small", structure(n=unsigned()), bytes(range(256)) * 1000))
    assert len(small.to_batches()) == 4 and small["n"].to_pylist() == [*range(256)] * 1000
    blob = {"type": "static-length-blob", "length": 1 << 20}
    large = read(trace("large", structure(b=blob), bytes(40 << 20)))
    assert [it.num_rows for it in large.to_batches()] == [16, 16, 8]


def test_a_rare_event_is_found_in_order_among_many():
    tsdl = """/* CTF 1.8 */ typealias integer { size = 8; } := u8;
        trace { major = 1; minor = 8; byte_order = le; }; clock { name = c; };
        stream { event.header := struct { u8 id; integer { size = 32; map = clock.c.value; } timestamp; }; };
        event { name = common; id = 0; }; event { name = e; id = 1; };"""  # noqa: E501
    for name, gap, time in [("a", 50_000, 1), ("b", 0, 2), ("c", 20_000, 3)]:
        with open(name, "wb") as stream:
            stream.write(struct.pack("<BI", 0, 1) * gap + struct.pack("<BI", 1, time))
    assert read(["c", "b", "a"], metadata=tsdl)["ns"].to_pylist() == [1, 2, 3]


@pytest.mark.parametrize(
    "reader", [pa.table, polars.DataFrame, lambda it: duckdb.from_arrow(it).fetchall()]
)
def test_a_fault_never_gives_a_short_table_in_silence(reader):
    folder = trace("t", structure(n=unsigned(16)), b"\1\0\2\0\3")
    with pytest.raises(Exception, match="data-ends-in-field"):
        reader(ctf2.open(folder).table("e"))
    with pytest.warns(ctf2.DataWarning, match="data-ends-in-field"):
        assert len(reader(ctf2.open(folder, errors="warn").table("e"))) == 2


def test_an_ill_formed_string_keeps_its_bytes():
    folder = trace("t", structure(s=STRING), b'\xc3\xa9"\xc3\0')
    with pytest.warns(ctf2.DataWarning):
        assert read(folder)["s"].to_pylist() == ['é"\\xc3']
        assert next(ctf2.open(folder).events())["s"] == b'\xc3\xa9"\xc3'


def test_a_time_beyond_int64_is_refused():
    clock = {"offset-from-origin": {"seconds": 2**40}}
    folder = trace("t", structure(), b"\1", clock=clock, event_record_header=TIME)
    with pytest.raises(Exception, match="does not fit the column"):
        read(folder)
    assert next(ctf2.open(folder).events()).ns == 2**40 * 10**9 + 1
