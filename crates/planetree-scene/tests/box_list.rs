//! Box lists as people save them.

mod common;

use common::*;
use planetree::Aabb2;
use planetree_scene::Boxes;

const HEADER: &str = "name,min_x,min_y,min_z,max_x,max_y,max_z\n";

fn two_boxes() -> [planetree::Aabb3; 2] {
    [aabb([0.0, -1.0, 2.0], [3.5, 4.0, 5.0]), aabb([6.0, 7.0, 8.0], [9.0, 10.0, 5_000_000.01])]
}

#[test]
fn every_spelling_of_unnamed_rows_gives_the_same_boxes() {
    for text in [
        "0 -1 2 3.5 4 5\n6 7 8 9 10 5000000.01\n",
        "  0\t-1   2 3.5\t\t4 5 # first\n\n// it's \"open\n   \n6 7 8 9 10 5000000.01 \n",
        "0\t\t-1\t\t2\t3.5\t4\t5\n6\t7\t\t8\t9\t10\t5000000.01\n",
        "0 -1\t2\t3.5\t4\t5\n6\t7 8 9 10 5000000.01\n",
        "0,-1,2,3.5,4,5,\n,,,,,,\n6, 7, 8, 9, 1e1, 5000000.01,\n",
        "0;−1;2;3,5;4;5\n6;7;8;9;10;5000000,01\n",
        "0 -1 2 3,5 4 5\n6 7 8 9 10 5000000,01\n",
        "0,-1,2,\"3,5\",4,5\n6,7,8,9,10,\"5000000,01\"\n",
        "X Min (m)|X Max (m)|Y Min|Y Max|Z Min|Z Max\n0|3.5|-1|4|2|5\n6|9|7|10|8|5000000.01\n",
        "x1,y1,z1,x0,y0,z0,mass\n3.5,4,5,0,-1,2,1\n9,10,5000000.01,6,7,8\n",
        "x1 y1 z1 x2 y2 z2\n0 -1 2 3.5 4 5\n6 7 8 9 10 5000000.01\n",
        "# xmin xmax ymin ymax zmin zmax\n0 3.5 -1 4 2 5\n6 9 7 10 8 5000000.01\n",
        "# order: xmin xmax ymin ymax zmin zmax\n0 3.5 -1 4 2 5\n6 9 7 10 8 5000000.01\n",
    ] {
        for bytes in as_saved(text) {
            let scene = read("boxes.TXT", bytes);
            assert_eq!(boxes(&scene), two_boxes(), "{text}");
            assert_eq!((names(&scene), warnings(&scene)), (vec!["", ""], "".into()), "{text}");
        }
    }
}

#[test]
fn names_may_come_first_or_last_and_be_quoted() {
    for text in [
        "\"big, crate\",0,-1,2,3.5,4,5\n17,6,7,8,9,10,5000000.01\n",
        "\"big, crate\" 0 -1 2 3.5 4 5\n17 6 7 8 9 10 5000000.01\n",
        "big, crate\t0\t-1\t2\t3.5\t4\t5\n17\t6\t7\t8\t9\t10\t5000000.01\n",
        "ID;minX;minY;minZ;maxX;maxY;maxZ;Name\n1;0;-1;2;3,5;4;5;big, crate\n\
         2;6;7;8;9;10;5000000,01; \"17\"\n",
        "# id minx miny minz maxx maxy maxz name\n1 0 -1 2 3.5 4 5 \"big, crate\"\n\
         2 6 7 8 9 10 5000000.01 17\n",
    ] {
        for bytes in as_saved(text) {
            let scene = read("boxes.csv", bytes);
            assert_eq!(boxes(&scene), two_boxes(), "{text}");
            assert_eq!(names(&scene), ["big, crate", "17"], "{text}");
        }
    }
    assert_eq!(names(&read("a.txt", "0 0 0 1 1 1\n0 0 0 1 1 1 lamp\n")), ["", "lamp"]);
    assert_eq!(names(&read("a.tsv", "tile 1 2\t0\t0\t1\t1\n")), ["tile 1 2"]);
    assert_eq!(names(&read("a.csv", b"caf\xe9,0,0,0,1,1,1\n")), ["caf\u{fffd}"]);
}

#[test]
fn four_numbers_a_row_are_rectangles() {
    let expected = Boxes::D2(vec![Aabb2::new([0.0, 1.0], [2.0, 3.0]).unwrap()]);
    for text in ["0 1 2 3", "tile,0,1,2,3", "0,1,2,3,tile", "ymax,xmax,ymin,xmin\n3,2,1,0"] {
        assert_eq!(read("tiles.csv", text).boxes(), &expected, "{text}");
    }
}

#[test]
fn whatever_is_skipped_gets_a_warning() {
    let row = "a,0,0,0,1,1,1\n";
    for (text, warning) in [
        (format!("Level 3\nRows,1\n,,,\n{HEADER}{row}"), ":1: skipped 2 lines from here"),
        (format!("sep=,\n{HEADER}{row}"), ":1: skipped this line"),
        (format!("Nom,a,b,c,d,e,f\n{row}"), "taken as min, then max"),
        (format!("{HEADER}{row}#2 crate,0,0,0,1,1,1\n"), ":3: skipped as a comment"),
        (format!("#1 crate,0,0,0,1,1,1\n{row}"), ":1: skipped as a comment"),
    ] {
        let scene = read("boxes.csv", &text);
        assert_eq!(boxes(&scene), [aabb([0.0; 3], [1.0; 3])]);
        assert!(warnings(&scene).contains(warning), "{text}: {}", warnings(&scene));
    }
    assert!(warnings(&read("boxes.csv", HEADER)).contains("holds no objects"));
}

#[test]
fn a_bad_row_is_refused_with_its_line() {
    let good = "0 0 0 1 1 1\n";
    for (text, line, cause) in [
        (format!("0 0 1\n{good}"), 1, "expected 6 numbers"),
        (format!("0 0 0 1 1\n{good}"), 1, "expected 6 numbers"),
        (format!("0 0 0 1 1 x\n{good}"), 1, "max z is \"x\", not a number"),
        (format!("{good}\n# note\n0 0 0 1 1\n"), 4, "expected 6 values"),
        (format!("{good}0 0 1 1\n"), 2, "expected 6 values"),
        (format!("{good}0 0 0 1 1 1 1\n"), 2, "expected 6 values"),
        (format!("{good}the end\n"), 2, "expected 6 values"),
        (format!("{good}0 NaN 0 1 1 1\n"), 2, "finite"),
        (format!("{good}0 0 0 1 1 1e16\n"), 2, "past the limit"),
        (format!("{good}0 2 0 1 1 1\n"), 2, "min y (2) is above max y (1)"),
        (format!("{HEADER}\"two\nlines\",0,0,0,1,1,1\nb,0,,0,1,1,1\n"), 4, "min y is missing"),
        (format!("{HEADER}a,0,0,0,1,1\n"), 2, "max z is missing"),
        (format!("{HEADER}a,0,0,0,1,1,1,234.5\n"), 2, "expected 7 values as in the header"),
        (format!("{HEADER}a,0,0,0,1,1,1\nTotal,0,0,0,1,1,1\n"), 3, "looks like a sum"),
        ("0,0,0,1,1,1,\"a\n0,0,0,2,2,2,b\n".into(), 1, "quote"),
    ] {
        for bytes in as_saved(&text) {
            assert_refused("boxes.csv", bytes, Some(line), cause);
        }
    }
}

#[test]
fn an_ambiguous_file_is_refused() {
    for (text, line, cause) in [
        ("0\t0\t0\t1\t1\t1,234\n", 1, "decimals or thousands"),
        ("0;0;0;1;1;1.234\n0;0;0;1;1;2,5\n", 2, "\"2,5\" has a comma, but \"1.234\" on line 1"),
        ("7 0 0 0 1 1 1\n", 1, "add a header"),
        ("x,y,width,height\n0,0,1,1\n", 1, "two corners"),
        ("cx cy cz hx hy hz\n0 0 0 1 1 1\n", 1, "two corners"),
        ("minx,miny,minz,maxx,maxy\n0,0,0,1,1\n", 1, "no column for max z"),
        ("minx,miny,maxx,maxy,xmax\n0,0,1,1,1\n", 1, "two columns for max x"),
    ] {
        assert_refused("boxes.csv", text, Some(line), cause);
    }
}

#[test]
fn a_file_with_no_table_is_refused() {
    assert_refused("boxes.csv", "", None, "empty");
    assert_refused("boxes.csv", "\n# nothing\n", None, "holds no boxes");
    assert_refused("level.ply", "ply\nformat ascii 1.0\n", Some(1), "none of .gltf");
    assert_refused("boxes.csv", "1 ".repeat(600_000), Some(1), "limit of 1048576 bytes");
    assert_refused("boxes.csv", "\n".repeat(20_000_002), None, "limit of 20000000 lines");
}
