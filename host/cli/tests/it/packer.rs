//! `hsc pack stat`: the words, and every refusal.

use serde_json::json;

use crate::shell::Shell;

const CONFIG: &str = r#"[[event]]
name = "writes"
node = 3
from = 0x1ff0
to = "0x200f"
type = ["Write"]

[[event]]
name = "reads"
node = 3
from = "8KiB"
to = 8195
type = ["read", "incoming"]

[[event]]
name = "unused"
from = 0
to = 0xffffffff

[[counter]]
name = "grid"
count = "writes"
start = "global:1"
stop = "reads"
"#;

fn words_in_use(listing: &str) -> Vec<&str> {
    let writes = listing.lines().filter_map(|line| Some(line.split_once("  #")?.0));
    writes.filter(|write| !write.ends_with("0x00000000")).collect()
}

fn refusal(config: &str) -> String {
    Shell::with_file("s.toml", config).refusal(1, "pack stat s.toml")
}

#[test]
fn a_range_over_two_pages_takes_two_entries_and_two_counters() {
    let shell = Shell::with_file("s.toml", CONFIG);
    let expected = [
        "0x800 0x80300001",
        "0x804 0x80300002",
        "0x880 0x820ffffc",
        "0x884 0x82100c00",
        "0x888 0xc1100000",
        "0x900 0x80000011",
        "0x904 0x80000011",
        "0x940 0x80000002",
        "0x944 0x80000002",
        "0x980 0x80000000",
        "0x984 0x80000001",
    ];
    assert_eq!(words_in_use(&shell.hsc("pack stat s.toml")), expected);
    let listing = shell.json("pack stat s.toml");
    assert_eq!(listing["counters"], json!({"grid": [0, 1]}));
    assert_eq!(listing["writes"].as_array().unwrap().len(), 6 * 16 + 2);
    let write =
        json!({"register": "stat_page", "index": 1, "offset": "0x804", "value": "0x80300002"});
    assert_eq!(listing["writes"][1], write);
}

#[test]
fn wide_reaches_the_last_byte_of_the_last_node() {
    let config = r#"event = [{name = "e", node = 255, from = 0xfffffffffffffffc, to = 0xffffffffffffffff}]
                    counter = [{name = "c", count = "e"}]"#;
    let listing = Shell::with_file("s.toml", config).hsc("pack stat s.toml --profile wide");
    let expected = ["0x800 0x8fffffff", "0x840 0xffffffff", "0x880 0x800fffff", "0x980 0x80000000"];
    assert_eq!(words_in_use(&listing), expected);
}

#[test]
fn a_file_packs_the_same_however_an_editor_saved_it() {
    let pack = |bytes: Vec<u8>| Shell::with_file("s.toml", bytes).hsc("pack stat s.toml");
    let windows = format!("\u{feff}{}", CONFIG.replace('\n', "\r\n"));
    let forms = [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into_bytes(),
        [b"# Gr\xf6\xdfe\n", CONFIG.as_bytes()].concat(),
    ];
    for form in forms {
        assert_eq!(pack(form), pack(CONFIG.into()));
    }
}

#[test]
fn each_mistake_is_refused_at_its_line() {
    let cases = [
        ("node = 3", "node = ", 3, "not valid TOML"),
        ("from = 0x1ff0", "form = 0x1ff0", 4, "unknown key `form`: did you mean `from`?"),
        ("[[counter]]", "[[counters]]", 20, "did you mean `counter`?"),
        ("[[counter]]", "[counter]", 20, "double brackets"),
        ("to = 8195", "", 8, "this [[event]] has no `to`"),
        ("count = \"writes\"", "count = \"wirtes\"", 22, "did you mean `writes`?"),
        ("\"unused\"", "\"reads\"", 16, "already a [[event]] named `reads`"),
        ("\"unused\"", "\"global:3\"", 16, "does not start with `global:`"),
        ("\"grid\"", "\"\"", 21, "not empty"),
        ("0x1ff0", "0x3000", 5, "reversed"),
        ("0x1ff0", "0x1ff1", 4, "use 0x1ff0 or 0x1ff4"),
        ("0x200f", "0x2000", 5, "use 0x1fff or 0x2003"),
        ("0x1ff0", "-4", 4, "not negative"),
        ("8KiB", "8kB", 11, "`8kB` is not an address"),
        ("\"Write\"", "\"store\"", 6, "`store` is not a transaction type"),
        ("\"Write\"", "\"write\", \"move\"", 6, "cannot select type move"),
        ("\"Write\"", "", 6, "a list of type names"),
        ("node = 3", "node = 16", 3, "ends at 15: profile soc takes it"),
        ("0xffffffff", "0x100000003", 18, "ends at 0xffffffff: profile wide takes it"),
        ("\"read\", ", "", 9, "`writes` and `reads` overlap from 0x2000 to 0x2003"),
        ("global:1", "global:16", 23, "use global:0 to global:15"),
        ("global:1", "writes", 23, "`writes` spans 2 pages"),
        ("global:1", "reads", 24, "would never count"),
        (
            "count = \"writes\"",
            "count = \"unused\"",
            16,
            "needs 1048577 pages, and FRL_stat has 16",
        ),
    ];
    for (right, wrong, line, words) in cases {
        let message = refusal(&CONFIG.replacen(right, wrong, 1));
        let place = format!("error: s.toml: line {line}: ");
        assert!(message.starts_with(&place) && message.contains(words), "{message}");
        assert!(message.contains(&format!("{line} |")), "{message}");
    }
    assert!(refusal("").contains("there is no [[counter]]"));
    let twice = refusal(&format!("{CONFIG}[[counter]]\nname = \"grid\"\ncount = \"reads\""));
    assert!(twice.contains("line 26: there is already a [[counter]] named `grid`"), "{twice}");
}

#[test]
fn sixteen_fit_and_more_are_refused_with_the_number_needed() {
    let counter = |number, event| format!("[[counter]]\nname = 'c{number}'\ncount = '{event}'\n");
    let word = |number: u64| {
        let bounds = format!("from = {}\nto = {}", 4 * number, 4 * number + 3);
        format!(
            "[[event]]\nname = 'e{number}'\n{bounds}\n{}",
            counter(number, format!("e{number}"))
        )
    };
    let words = |events| (0..events).map(word).collect::<String>();
    let full = Shell::with_file("s.toml", words(16)).hsc("pack stat s.toml");
    assert_eq!(words_in_use(&full).len(), 1 + 16 + 16);
    assert!(
        refusal(&words(18)).contains("line 114: this needs 18 event entries, and FRL_stat has 16")
    );
    let one_more = words(16) + &counter(16, "global:0".to_owned());
    assert!(refusal(&one_more).contains("line 114: this needs 17 counters"));
}

#[test]
fn unpack_shows_both_monitors_records_in_their_order() {
    let shell = Shell::with_file("ring", "0x40d2ffff 0 0x02070002 0x400");
    let overflow = json!({"counter": 13, "count": 65535, "reason": "overflow"});
    assert_eq!(shell.json("unpack ring")["records"][0], overflow);
    let table = [
        "address  src  dst  counter  count  kind  reason",
        "                        13  65535        overflow",
        " 0x1000    0    1               2  read  flushed",
    ];
    assert_eq!(shell.hsc("unpack ring").lines().collect::<Vec<_>>(), table);
}
