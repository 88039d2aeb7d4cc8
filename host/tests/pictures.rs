//! Plots and reports, as a browser shows them.

mod common;

use std::fs;
use std::process::Command;

use common::{Folder, ONE_IN_FIVE, checkout, random_log, uniform};

/// Lists, in the title, whatever a reader would find wrong with the figures and the page.
const INSPECTION: &str = "<script>
const faults = [];
for (const svg of document.querySelectorAll('svg')) {
  const frame = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll('text')].map(t => [t.textContent.trim(), t.getBoundingClientRect()]);
  texts.forEach(([text, a], index) => {
    if (/NaN|[^ -~]/.test(text)) faults.push('unreadable: ' + text);
    if (a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom)
      faults.push('clipped: ' + text);
    for (const [other, b] of texts.slice(0, index))
      if (a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom)
        faults.push(text + ' overlaps ' + other);
  });
}
for (const box of document.querySelectorAll('html, .table'))
  if (box.scrollWidth > box.clientWidth) faults.push('too wide: ' + box.textContent.slice(0, 99));
if (document.querySelector('img, b')) faults.push('markup from the input');
document.title = document.querySelectorAll('svg').length + ' figures; faults: ' + faults.join('; ');
</script>";

/// The document that Chromium makes of a page.
fn load(folder: &Folder, page: &str) -> String {
    let is_root = Command::new("id").arg("-u").output().unwrap().stdout == b"0\n";
    let output = Command::new("chromium")
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"])
        .args(["--disable-background-networking", "--disable-component-update"])
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", folder.path("profile").display()))
        .args(["--window-size=1000,800", "--dump-dom"])
        .arg(folder.path(page))
        .output()
        .expect("tests/run installs chromium");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0
}

fn with_data() -> Folder {
    let (folder, mut random) = (Folder::new(), uniform(8));
    let rows: String = (0..3000).map(|_| format!("{},{}\n", random(), 1.1 * random())).collect();
    folder.write("data.csv", format!("<img src=x>,<b>y</b>\n{rows}"));
    folder
}

#[test]
fn no_text_is_clipped_overlaps_or_becomes_markup() {
    let reports = [
        ("binomial --successes 62 --trials 100", 2),
        ("binomial --successes 0 --trials 13300", 2),
        ("binomial --successes 3e11 --trials 1e12 --h1 beta(0.5,0.5)", 2),
        ("binomial --successes 0 --trials 20 --h0 0 --h1 beta(0.5,0.5)", 2),
        ("binomial --successes 1 --trials 5 --h0 0", 2),
        ("binomial --successes 0 --trials 0", 2),
        ("normal --estimate 1 --se 0.5 --h1 1", 1),
        ("normal --estimate -1.2345e-200 --se 1e-205 --h1 normal(0,1e-200)", 2),
        ("normal --estimate 123456789 --se 1e-3 --df 1 --h1 uniform(1,1e9)", 2),
        (
            "ttest --t 2 --n 9 --h0 'cauchy(0,1) in [-0.1,0.1]' --h1 'cauchy(0,1) outside [-0.1,0.1]'",
            2,
        ),
        ("correlation --r -0.999999 --n 1000 --side greater", 2),
        ("variances data.csv --x 1 --y 2 --paired --sequential", 3),
        ("simulate variances --sd1 15 --sd2 11,13,15 --r 0,0.5 --n 20:200:20 --replicates 50", 2),
        ("simulate ttest --effect 0,3 --n 1e6,1e9 --replicates 50 --chance 80%", 2),
        ("simulate proportions --rate 1%,2%,5% --rate2 1%,2% --n 500 --replicates 50", 2),
        ("proportions --successes 0 --trials 1e12 --successes2 9 --trials2 1e12", 2),
        ("simulate binomial --rate 0,0.5 --h0 0 --n 30 --sequential", 2),
        (&format!("plan {ONE_IN_FIVE} --output plan.toml"), 2),
        ("run plan.toml log --lot <b>A17", 2),
        ("plan --aql 1e-12 --rql 3e-12 --alpha 5% --beta 10% --output plan.toml", 2),
        ("run plan.toml log", 2),
        ("plan --h0 0.5 --max-n 500 --output plan.toml", 2),
        ("run plan.toml log", 2),
    ];
    let (folder, mut bodies) = (with_data(), Vec::new());
    folder.write("log", random_log(0.02, 400, 3));
    for (line, _) in reports {
        let finished = folder.run(&format!("{line} --report report.html"));
        assert_eq!(finished.stderr, "", "{line}");
        bodies.push(between(&folder.read("report.html"), "<body>", "</body>").to_owned());
    }
    // A report forbids scripts, so the bodies move to one page that has their style alone.
    let style = between(&folder.read("report.html"), "<style>", "</style>").to_owned();
    let head = format!("<!doctype html><meta charset=utf-8><title></title><style>{style}</style>");
    folder.write("all.html", head + &bodies.concat() + INSPECTION);
    let figures: usize = reports.iter().map(|report| report.1).sum();
    let verdict = format!("{figures} figures; faults: ");
    assert_eq!(between(&load(&folder, "all.html"), "<title>", "</title>"), verdict);
}

#[test]
fn a_report_shows_names_as_text_and_its_command_reproduces_it() {
    let folder = with_data();
    folder.run("ttest data.csv --x '<img src=x>' --h1 'normal(0, 1)' --report $HOME;.html");
    let (written, shown) = (folder.read("$HOME;.html"), load(&folder, "$HOME;.html"));
    assert!(shown.contains("the mean of \"&lt;img src=x&gt;\"") && !shown.contains("<img"));

    let command =
        between(&shown, "<pre>deciban", "</pre>").replace("&lt;", "<").replace("&gt;", ">");
    fs::remove_file(folder.path("$HOME;.html")).unwrap();
    let script = ["-c", &format!("\"$0\" {command}"), env!("CARGO_BIN_EXE_deciban")];
    Command::new("sh").args(script).current_dir(folder.path("")).output().unwrap();
    assert_eq!(folder.read("$HOME;.html"), written);
}

#[test]
fn the_marks_at_the_null_are_as_high_as_the_densities() {
    let folder = Folder::new();
    folder.run("binomial --successes 62 --trials 100 --plot plot.svg");
    let svg = folder.read("plot.svg");
    let heights = |element: &str| -> Vec<f64> {
        let points = between(element, "points=\"", "\"").split_whitespace();
        points.map(|point| point.split_once(',').unwrap().1.parse().unwrap()).collect()
    };
    let top = |element: &str| heights(element).into_iter().fold(f64::MAX, f64::min);
    let middle = |element| top(element).midpoint(heights(element).into_iter().fold(0.0, f64::max));
    // The two symbols are drawn last. The posterior is the longest line, and starts from zero.
    let mut symbols = svg.lines().filter(|line| line.starts_with("<polygon")).rev().map(middle);
    let curve = svg
        .lines()
        .filter(|line| line.starts_with("<polyline"))
        .max_by_key(|line| line.len())
        .unwrap();
    let floor = heights(curve)[0];
    let [posterior, prior] = [(); 2].map(|()| floor - symbols.next().unwrap());
    // By Savage and Dickey their ratio is BF10. The peak is 101 C(100, 62) 0.62^62 0.38^38.
    assert!((prior / posterior - 2.2136).abs() < 0.02, "{prior} and {posterior}");
    assert!(((floor - top(curve)) / prior - 8.279).abs() < 0.05);
}

#[test]
fn the_manual_shows_todays_pictures() {
    let folder = Folder::new();
    let script = checkout().join("docs/images/draw");
    let drawn =
        Command::new(script).arg(env!("CARGO_BIN_EXE_deciban")).arg(folder.path("")).status();
    assert!(drawn.unwrap().success());
    for name in ["posterior.svg", "run.svg"] {
        let shown = fs::read_to_string(checkout().join("docs/images").join(name)).unwrap();
        assert!(shown == folder.read(name), "run docs/images/draw to bring {name} up to date");
    }
}

#[test]
fn a_png_has_its_text_without_system_fonts() {
    let folder = Folder::new();
    folder.run("ttest --t 2 --n 20 --plot plot.PNG");
    let picture = resvg::tiny_skia::Pixmap::load_png(folder.path("plot.PNG")).unwrap();
    let title = (30..70).flat_map(|y| (30..330).map(move |x| (x, y)));
    let inked = title.filter(|&(x, y)| picture.pixel(x, y).unwrap().red() < 100).count();
    assert!(inked > 800, "{inked}");
}

#[test]
fn a_bad_destination_is_refused_before_the_work() {
    let folder = Folder::new();
    folder.write("data.html", "x\n1\n2\n4\n").write("old.svg", "kept");
    fs::hard_link(folder.path("data.html"), folder.path("link.svg")).unwrap();
    let cases = [
        ("ttest absent --x x --plot plot.pdf", ".svg or .png"),
        ("ttest absent --x x --report report", ".html"),
        ("ttest absent --x x --plot nowhere/plot.svg", "cannot write nowhere/plot.svg"),
        ("ttest data.html --x x --report ./data.html", "would overwrite data.html"),
        ("ttest data.html --x x --plot link.svg", "would overwrite data.html"),
        ("ttest absent --x x --plot old.svg --report new.html", "absent"),
        ("simulate ttest --effect 0 --n 9 --plot plot.svg --plot-kind posterior", "quantiles"),
    ];
    cases.into_iter().for_each(|(line, cause)| folder.refuses(line, cause));
    assert_eq!([folder.read("data.html"), folder.read("old.svg")], ["x\n1\n2\n4\n", "kept"]);
    assert!(!folder.path("new.html").exists());
    let no_history = folder.run("ttest --t 1 --n 9 --plot plot.svg --plot-kind sequential");
    assert!(no_history.code == 2 && no_history.stderr.contains("--sequential"));
}
