//! Text files with random damage.

mod common;

use common::try_read;

const SAMPLES: [(&str, &str); 4] = [
    ("a.csv", "Title\nname;x0;y0;x1;y1\n\"a;\né\";0;0,5;1;1\nb;−1;0;1;1\n"),
    ("a.txt", "# xmin xmax ymin ymax\n\"é b\" 0 1 0 1 # c\nd\t2 3 2 3\n"),
    ("a.obj", "o é\nv 0 0 0\nv 1 0 \\\n0\nv 0 1 0\nf 1/1 2 -1 3\nl 1 2\no b\np 3\n"),
    (
        "a.stl",
        "solid é\nfacet\nouter\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid",
    ),
];
const PIECES: [&str; 20] = [
    "",
    "\"",
    "\n",
    "\r",
    " ",
    "\t",
    ",",
    ";",
    "#",
    "/",
    "\\",
    "-",
    "0",
    "9",
    "é",
    "\u{a0}",
    "\u{feff}",
    "\0",
    "nan",
    "-9223372036854775808",
];

#[test]
fn damage_never_panics_and_an_error_names_a_line_that_exists() {
    let mut rng = fastrand::Rng::with_seed(3);
    for (name, sample) in SAMPLES {
        try_read(name, sample).unwrap();
        for _ in 0..300 {
            let mut characters: Vec<_> = sample.chars().map(String::from).collect();
            for _ in 0..rng.usize(1..4) {
                let at = rng.usize(..characters.len());
                characters[at] = PIECES[rng.usize(..PIECES.len())].into();
            }
            let text = characters.concat();
            if let Err(error) = try_read(name, &text) {
                let lines = 1..=text.split(['\r', '\n']).count();
                // A zero byte marks an STL file as binary, and those have no lines.
                let lineless = ["the file h", "the binary STL"];
                let is_lineless = lineless.iter().any(|start| error.cause.starts_with(start));
                assert!(
                    error.line.map_or(is_lineless, |at| lines.contains(&at)),
                    "{error}: {text:?}"
                );
            }
        }
    }
}
