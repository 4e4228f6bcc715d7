use super::*;
use crate::testing::table;

const KEYED: &str = "id,x\na,1.5\nb,2.5\nc,3.5\nd,4.5\n";

/// The attached columns as `name:cell,cell`, and the doubtful notes.
fn attached(own: &str, name: &str, content: &str) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, content).unwrap();
    let mut table = table(own).unwrap();
    attach(&mut table, &Source::File(path), &Progress::default()).unwrap();
    let mut columns = Vec::new();
    for column in table.columns.iter().filter(|column| column.attached) {
        let cells: Vec<&str> = column.texts.as_ref().unwrap().iter().collect();
        columns.push(format!("{}:{}", column.name, cells.join(",")));
    }
    let doubts = table.notes.iter().filter(|note| note.is_doubtful());
    (columns.join(" "), doubts.map(Note::to_string).collect())
}

#[test]
fn a_key_matches_rows_in_any_order() {
    let (columns, doubts) = attached(KEYED, "l.csv", "g,id\n4,d\n1,a\n3,c\n2,b\n");
    assert_eq!(columns, "g:1,2,3,4");
    assert_eq!(doubts, "");
}

#[test]
fn missing_and_extra_keys_are_counted() {
    let (columns, doubts) = attached(KEYED, "l.csv", "id,g\nd,4\nz,9\na,1\n");
    assert_eq!(columns, "g:1,,,4");
    assert!(
        doubts.ends_with("nothing for 2 rows; 1 key in it matched no row"),
        "{doubts}"
    );
}

#[test]
fn row_numbers_give_way_to_a_real_key() {
    let own = ",id,x\n0,a,1.5\n1,b,2.5\n2,c,3.5\n";
    let (columns, _) = attached(own, "l.csv", ",id,g\n0,c,3\n1,a,1\n2,b,2\n");
    assert!(columns.ends_with("g:1,2,3"), "{columns}");
}

#[test]
fn position_is_doubted_when_a_shared_key_disagrees() {
    for content in ["id,g\nb,1\na,2\na,3\nd,4\n", "id,g\nA,1\nB,2\nC,3\nD,4\n"] {
        let (_, doubts) = attached(KEYED, "l.csv", content);
        assert!(doubts.contains("may not line up"), "{doubts}");
    }
}

#[test]
fn one_column_is_not_split_at_spaces() {
    for name in ["l.csv", "l"] {
        for (header, column) in [
            ("", "attached"),
            ("label\n", "label"),
            ("cell type\n", "cell type"),
        ] {
            let content = format!("{header}T cell\nT cell\nB cell\nB cell\n");
            let (columns, doubts) = attached(KEYED, name, &content);
            assert_eq!(columns, format!("{column}:T cell,T cell,B cell,B cell"));
            assert_eq!(doubts, "");
        }
    }
}

#[test]
fn the_row_count_settles_the_header_and_says_so() {
    for name in ["l.csv", "l.txt"] {
        let (columns, doubts) = attached(KEYED, name, "label\np\nq\nq\n");
        assert!(columns.ends_with(":label,p,q,q"), "{columns}");
        assert!(doubts.contains("taken as data"), "{doubts}");
    }
    let (columns, doubts) = attached(KEYED, "l.csv", "0\n1\n0\n1\n0\n");
    assert_eq!(columns, "0:1,0,1,0");
    assert!(doubts.contains("taken as a header"), "{doubts}");
}
