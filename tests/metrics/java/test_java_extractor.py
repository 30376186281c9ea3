"""Expected counts of methods and instructions are those of `javac --release 8` and `javap`."""

import pytest

from wsap_metrics.class_metrics import measure_source

SHOP = {
    "Order": """package shop;
        import java.util.*;
        public class Order implements Comparable<Order> {
            public static final int LIMIT = 10 * 2;
            private final List<Line> lines = new ArrayList<>();
            private Customer[] buyers;
            int total;
            public int sum() {
                for (Line line : lines) {
                    if (line.price > 0 && total < LIMIT) total += line.price;
                }
                return total;
            }
            public String buyer() { return "by " + (buyers[0].self().self()).name(); }
            public int compareTo(Order other) { return total - other.total; }
            class Line { int price; int share() { return price / total; } }
        }""",
    "Customer": """package shop;
        public interface Customer { String name(); Customer self() throws org.acme.Refused; }""",
    "Report": """package shop;
        public abstract class Report {
            protected int width;
            protected abstract String title();
            public String print() { return title(); }
            int area() { return width * width; }
        }""",
    "Receipt": """package shop;
        public class Receipt extends Report {
            protected String title() { return null; }
            void widen() { width = 80; }
            Runnable later(final Order order) {
                return new Runnable() { public void run() { order.sum(); } };
            }
            static Runnable never() { return () -> { }; }
        }""",
}


def measure(folder, sources):
    for name, text in sources.items():
        (folder / f"{name}.java").write_bytes(text if isinstance(text, bytes) else text.encode())
    rows, problems = measure_source(sorted(folder.glob("*.java")))
    return {row.name: row for row in rows}, problems


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        # The fifth method is the bridge for compareTo. Line is used by the loop, not by the list's type.
        ("Order", {"wmc": 5, "npm": 5, "dam": 0.5, "moa": 1, "ce": 2, "ca": 3, "cbo": 4, "max_cc": 4}),
        ("Order", {"rfc": 15, "lcom": 6}),
        ("Order$Line", {"wmc": 2, "npm": 0, "moa": 1, "ce": 1, "loc": 17}),
        ("Customer", {"wmc": 2, "npm": 2, "loc": 2, "ce": 1, "ca": 1}),
        ("Report", {"wmc": 4, "noc": 1, "loc": 17, "rfc": 5}),
        # It redefines what print calls, and writes what area reads. Its fifth method is the lambda's.
        ("Receipt", {"wmc": 6, "dit": 2, "mfa": 3 / 8, "ic": 1, "cbm": 2, "loc": 24}),
        ("Receipt$1", {"wmc": 2, "npm": 1, "moa": 2, "loc": 18}),
    ],
)
def test_ordinary_code(tmp_path, name, expected):
    rows, problems = measure(tmp_path, SHOP)
    assert not problems
    assert {metric: getattr(rows[f"shop.{name}"], metric) for metric in expected} == pytest.approx(expected)


def test_statements_add_their_branches(tmp_path):
    body = """class A { int f(int n, java.util.Map<String, B> m) throws Exception {
        while (n > 0 || !m.isEmpty()) { n--; }
        do { n++; } while (n < 3);
        for (int i = 0; i < n; i++) { switch (i) { case 0: break; case 1: continue; default: n = i; } }
        try { m.get("k").g(); } catch (org.acme.Late | IllegalStateException e) { throw e; }
        return m instanceof C ? 1 : 0;
    } }"""
    row = measure(tmp_path, {"A": body})[0]["A"]
    assert (row.max_cc, row.ce) == (7, 3)


def test_names_resolve_as_javac_resolves_them(tmp_path):
    rows, _ = measure(
        tmp_path,
        {
            "String": "package a; public class String { public static class Part {} }",
            "Base": "package b; public class Base { public static class Item {} }",
            "User": """package a; import b.*;
                public class User<T extends Base> extends Base {
                    String s; String.Part p; Item i; T t; Object o; }""",
        },
    )
    assert (rows["a.User"].moa, rows["a.User"].ce, rows["b.Base"].noc) == (4, 4, 1)


@pytest.mark.parametrize(
    "text",
    [
        "class Bad {\n record Point(int x) {} }",
        'class Bad {\n String s = """\n text"""; }',
        "class Bad {\n int f(int n) { return switch (n) { default -> 1; }; } }",
        "class Bad {\n void f() { g(",
        "class Bad { void f() { @Odd( int n; } }",
        "class Bad {\n /* never closed",
        "class Bad { int n = " + "(" * 2000 + "1" + ")" * 2000 + "; }",
        b"\xca\xfe\xba\xbe\0\0",
    ],
    ids=["record", "text block", "switch", "cut off", "open annotation", "open comment", "deep", "binary"],
)
def test_a_file_that_does_not_parse_is_named_and_the_rest_is_measured(tmp_path, text):
    rows, [problem] = measure(tmp_path, {"Bad": text, "Good": "class Good {}"})
    assert list(rows) == ["Good"]
    assert problem.path.endswith("Bad.java")


@pytest.mark.parametrize(
    "member",
    [
        "Object f(List<String> names) { return names.stream().toArray(String[]::new); }",
        "Object f() { return g(int[]::new, ArrayList<String>::new, Map.Entry<String, int[]>::getKey); }",
        "Object f() { return (Runnable & java.io.Serializable) this::f; }",
        "<@A T> Map<@Size(max = 3) String, @A ? extends @A T> f(String @A [] s) { return new @A HashMap<>(); }",
        "int f(int total, int mask) { return (total) - 1 + (total & mask) + (int) -total; }",
    ],
)
def test_java_8_that_javalang_alone_misreads(tmp_path, member):
    source = f"import java.util.*;; import java.io.*; class Shop {{ {member} }}"
    rows, problems = measure(tmp_path, {"Shop": source})
    assert (problems, rows["Shop"].wmc, rows["Shop"].ce) == ([], 2, 0)


def test_files_as_editors_save_them(tmp_path):
    saved = {
        "A": "\ufeffclass A {\r\n}\r\n// end",
        "B": '/* Größe */ class B { String s = "é"; }'.encode("cp1252"),
    }
    rows, problems = measure(tmp_path, saved)
    assert (list(rows), problems) == (["A", "B"], [])


def test_a_class_that_is_declared_twice_is_measured_once(tmp_path):
    rows, [problem] = measure(tmp_path, {"A": "class A {}", "Copy": "class A { int n; }"})
    assert rows["A"].loc == 4
    assert "already declared" in problem.message


def test_circular_inheritance_ends(tmp_path):
    rows, _ = measure(
        tmp_path,
        {"A": "class A extends B { void f() { g(x); } } class B extends A.C {} class D extends D {}"},
    )
    assert list(rows) == ["A", "B", "D"]
