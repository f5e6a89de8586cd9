//! `planetree eject`, run as a user runs it.

mod common;

use common::*;
use serde_json::{Value, json};
use tempfile::TempDir;

fn run(folder: &TempDir, line: &str) -> (i32, String, String) {
    let words: Vec<_> = line.split(' ').collect();
    outcome(planetree(folder, words[0], &words[1..]))
}

fn text_of(folder: &TempDir, name: &str) -> String {
    std::fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn the_first_command_of_the_readme_mends_the_sample_and_draws_it() {
    let readme = std::fs::read_to_string(format!("{ROOT}/README.md")).unwrap();
    let line =
        readme.lines().find_map(|line| line.strip_prefix("cargo run --release -- ")).unwrap();
    let folder = folder_with(&[]);
    std::fs::create_dir(folder.path().join("samples")).unwrap();
    let sample = "samples/storeroom.obj";
    std::fs::copy(format!("{ROOT}/{sample}"), folder.path().join(sample)).unwrap();

    let (code, out, errors) = run(&folder, line);
    assert_eq!((code, errors.as_str()), (0, ""));
    assert_in_manual(&out);
    assert!(std::fs::read(folder.path().join("mended.png")).unwrap().starts_with(b"\x89PNG"));
    assert_eq!(run(&folder, "check mended.obj --half-space 0,1,0,0").0, 0);
}

#[test]
fn what_is_stuck_exits_1_and_the_rest_is_mended() {
    let folder = folder_with(&[("a.csv", "tall,0,-1,1,2\nlow,5,-0.5,6,0.5\n")]);
    let line = "eject a.csv -o b.csv --half-space 0,1,0 --half-space 0,-1,-2";
    let (code, out, _) = run(&folder, &format!("{line} --json"));
    let report: Value = serde_json::from_str(&out).unwrap();
    assert_eq!(report["counts"], json!({ "moved": 1, "stuck": 0, "stuck_in_half_space": 1 }));
    assert_eq!((code, &report["moved"][0]["translation"]), (1, &json!([0.0, 0.5])));
    assert_eq!(text_of(&folder, "b.csv"), "tall,0,-1,1,2\nlow,5,0,6,1\n");
    assert!(run(&folder, line).1.contains("#0 tall is in half-space 0"));
}

#[test]
fn the_input_is_written_over_only_when_asked_and_errors_leave_no_file() {
    let folder = folder_with(&[("a.txt", "0 -1 1 1\n")]);
    for (rest, cause) in [
        ("-o ./a.txt", "--in-place allows that"),
        ("-o b.txt --in-place", "leave out -o"),
        ("-o b.obj", "the same extension"),
        ("-o gone/b.txt", "cannot write the file"),
        ("--in-place --picture gone/b.png", "cannot write the file"),
        ("--json", "--output"),
    ] {
        let (code, out, errors) = run(&folder, &format!("eject a.txt --half-space 0,1,0 {rest}"));
        assert!(code == 2 && out.is_empty() && errors.contains(cause), "{rest}: {errors}");
    }
    assert_eq!(text_of(&folder, "a.txt"), "0 -1 1 1\n");
    assert_eq!(run(&folder, "eject a.txt --half-space 0,1,0 --in-place").0, 0);
    assert_eq!(text_of(&folder, "a.txt"), "0 0 1 2\n");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
