//! `planetree balance`, run as a user runs it. Nothing here depends on how long anything takes.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

/// The exit code, standard output and standard error of `planetree balance ARGUMENTS`.
fn balance(folder: &TempDir, arguments: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_planetree"));
    command.current_dir(folder).arg("balance").args(arguments.split(' '));
    let output = command.output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    (output.status.code().unwrap(), out, errors)
}

#[test]
fn json_has_every_tree_in_every_scene_and_no_progress_bar_reaches_a_pipe() {
    let folder = TempDir::new().unwrap();
    let (code, out, errors) = balance(&folder, "--boxes 40 --rounds 3 --cap 1000 --json");
    assert_eq!(code, 0, "{errors}");
    assert!(errors.lines().all(|line| line.starts_with("warning: a debug build")), "{errors}");

    let report: Value = serde_json::from_str(&out).unwrap();
    let results = report["results"].as_array().unwrap();
    let all = |key| results.iter().map(|row| row[key].as_str().unwrap()).collect::<BTreeSet<_>>();
    assert_eq!(results.len(), 5 * 13);
    assert_eq!(all("scene"), ["row", "side-scroller", "scattered", "identical", "moving"].into());
    assert_eq!(all("insertion"), ["area", "manhattan"].into());
    assert_eq!(all("upkeep"), ["none", "avl", "area", "reinsert", "planetree"].into());
    let [list, avl] = [&results[0], &results[1]];
    assert_eq!([&list["boxes"], &list["height"], &avl["height"]], [40, 40, 7]);
    assert!(list["verdict"].is_null() && avl["verdict"]["query"]["pays"].is_string());
    assert!(avl["nanoseconds"]["move"]["median"].is_f64());

    let repairs = report["repairs"].as_array().unwrap().iter();
    let reached: Vec<_> =
        repairs.map(|row| json!([row["boxes"], row["reinsertions"].is_u64()])).collect();
    let expected = [(100, true), (1_000, false), (10_000, false)];
    assert_eq!(json!(reached), json!(expected.map(|both_picks| [both_picks; 2]).concat()));
}

#[test]
fn a_long_file_is_sampled_and_the_tables_and_the_chart_say_so() {
    let folder = TempDir::new().unwrap();
    let row: String = (0..90).map(|at| format!("{} 0 {} 1\n", 2 * at, 2 * at + 1)).collect();
    std::fs::write(folder.path().join("R&D.txt"), row).unwrap();
    let (code, out, errors) =
        balance(&folder, "R&D.txt --boxes 30 --rounds 3 --cap 0 --chart a.svg");
    assert_eq!(code, 0, "{errors}");

    assert!(out.starts_with("R&D.txt: a sample of 30 of 90 boxes, 2D, medians of 3 rounds\n"));
    let list = out.lines().find_map(|line| line.strip_prefix("manhattan + none")).unwrap();
    // The height, the height over the least possible (6), and the worst imbalance.
    assert!(list.split_whitespace().take(3).eq(["30", "5", "28"]), "{list}");
    assert_eq!(out.matches("\nplanetree ").count(), 3, "in the scene and in both verdicts");
    assert!(out.ends_with("not reached in 0 (height 10,000)\n"), "{out}");
    let chart = std::fs::read_to_string(folder.path().join("a.svg")).unwrap();
    assert!(chart.contains("R&amp;D.txt: a sample of 30 of 90 boxes"));
}

#[test]
fn bad_input_is_refused_with_its_cause_and_no_file_is_touched() {
    let folder = TempDir::new().unwrap();
    let files = [
        ("empty.txt", "# no boxes\n"),
        ("bad.txt", "0 0 1 1\n0 0 NaN 1\n"),
        ("one.txt", "0 0 1 1\n"),
    ];
    for (name, contents) in files {
        std::fs::write(folder.path().join(name), contents).unwrap();
    }
    let cases = [
        ("missing.txt", "missing.txt"),
        ("empty.txt --chart a.svg", "empty.txt: the file holds no boxes"),
        ("bad.txt", "NaN"),
        ("one.txt --2d", "cannot be used with"),
        ("--chart one.txt", "one.txt: the chart's name must end in .svg"),
        ("--chart nowhere/a.svg", "there is no folder nowhere"),
        ("--boxes 0", "--boxes"),
        ("--rounds 2", "--rounds"),
        ("--reinsertions 0", "--reinsertions"),
    ];
    for (arguments, cause) in cases {
        let (code, out, errors) = balance(&folder, arguments);
        assert!(code == 2 && out.is_empty() && errors.contains(cause), "{arguments}: {errors}");
    }
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), files.len());
    assert_eq!(std::fs::read_to_string(folder.path().join("one.txt")).unwrap(), files[2].1);
}
