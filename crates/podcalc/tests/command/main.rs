//! The built command, run as a script would run it.

#[cfg(unix)]
mod action;
mod diff;
#[cfg(unix)]
mod directories;

#[path = "../../../../tests/support/mod.rs"]
mod support;

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

const SOUND: &str = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers:\n  - name: app\n    \
    image: app\n    resources:\n      limits: {cpu: 2, memory: 512Mi}\n";

struct Outcome {
    status: i32,
    out: String,
    errors: String,
}

/// Runs in a folder that holds `files`.
fn run(args: &str, stdin: &str, files: &[(&str, &str)]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_podcalc"));
    command.args(args.split_whitespace()).current_dir(&folder);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A wrong call ends before it reads.
    child.stdin.take().unwrap().write_all(stdin.as_bytes()).ok();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { status: output.status.code().unwrap(), out: text(output.stdout), errors: text(output.stderr) }
}

fn json(outcome: &Outcome) -> Value {
    serde_json::from_str(&outcome.out).unwrap()
}

#[test]
fn one_pod_gets_its_four_answers() {
    let outcome = run("", SOUND, &[]);
    assert_eq!(outcome.status, 0);
    for words in ["Breakdown", "QoS: Guaranteed", "200000 100000", "Node fit"] {
        assert!(outcome.out.contains(words), "{words} is not in {}", outcome.out);
    }
}

#[test]
fn flags_reach_the_report() {
    let report = json(&run("- -o json --kubernetes 1.31 --cgroup v1 -n shop --plan gke:4x16", SOUND, &[]));
    assert_eq!(report["kubernetes"], "1.31");
    assert_eq!(report["workloads"][0]["namespace"], "shop");
    assert_eq!(report["workloads"][0]["cgroup"]["files"]["cpu.shares"], "2048");
    assert_eq!(report["capacity"]["plan"]["nodes"], 1);
}

#[test]
fn a_directory_is_read_whole_and_an_error_names_its_file() {
    let broken = SOUND.replace("512Mi", "512MB");
    let files = [("chart/a.yaml", SOUND), ("chart/deep/b.yml", &broken), ("chart/NOTES.txt", "{{ nonsense")];
    let outcome = run("chart -o json", "", &files);
    let report = json(&outcome);
    assert_eq!(outcome.status, 2);
    assert_eq!(report["workloads"][0]["qosClass"], "Guaranteed");
    assert_eq!(report["diagnostics"].as_array().unwrap().len(), 1);
    assert_eq!(report["diagnostics"][0]["line"], 9);
    assert!(report["diagnostics"][0]["file"].as_str().unwrap().ends_with("b.yml"));
}

#[test]
fn exit_status_follows_fail_on() {
    let (warned, refused) = (SOUND.replace("512Mi", "512m"), SOUND.replace("cpu: 2", "cpu: -2"));
    for (args, text, status) in [
        ("--fail-on warning", SOUND, 0),
        ("--fail-on error", &warned, 0),
        ("--fail-on warning", &warned, 1),
        ("--fail-on warning --ignore memory-unit,server-warning", &warned, 0),
        ("", &refused, 0),
        ("--fail-on error", &refused, 1),
        ("--fail-on error", "kind: [", 2),
    ] {
        assert_eq!(run(args, text, &[]).status, status, "{args}\n{text}");
    }
}

#[test]
fn fail_on_error_stops_a_mistake_that_podcalc_reads_past_and_kubernetes_does_not() {
    let web = diff::web("1");
    let autoscaler = |version, most| {
        format!(
            "{web}---\n{{apiVersion: {version}, kind: HorizontalPodAutoscaler, metadata: {{name: web}}, \
            spec: {{scaleTargetRef: {{kind: Deployment, name: web}}, maxReplicas: {most}}}}}"
        )
    };
    assert_eq!(run("--fail-on error", &autoscaler("autoscaling/v2", "5"), &[]).status, 0);
    for refused in [
        web.replace("apps/v1", "extensions/v1beta1"),
        web.replace("replicas: 3", "replicas: '3'"),
        autoscaler("autoscaling/v2beta2", "5"),
        autoscaler("autoscaling/v2", "'5'"),
        format!("{web}---\n{{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {{name: web}}}}"),
        SOUND.replace("kind: Pod\n", ""),
        SOUND.replace("  containers", "\u{a0}\u{a0}containers"),
    ] {
        assert!(run("-o github", &refused, &[]).out.starts_with("::error "), "{refused}");
        let outcome = run("--fail-on error", &refused, &[]);
        assert!(outcome.status == 1 && outcome.errors.contains("Kubernetes refuses that object"), "{}", outcome.errors);
        assert_eq!(run("", &refused, &[]).status, 0);
    }
    // These are never applied as they stand.
    for pasted in [
        format!("```yaml\n{web}```\n"),
        "requests: {cpu: 1}".into(),
        web.clone() + "---\nkind: node\nstatus: {capacity: {cpu: 8}}",
    ] {
        assert_eq!(run("--fail-on error", &pasted, &[]).status, 0, "{pasted}");
    }
}

#[test]
fn the_pools_flag_says_when_there_is_no_pool() {
    let node = |labels| {
        format!(
            "{SOUND}---\nkind: Node\nmetadata: {{name: a, labels: {{{labels}}}}}\nstatus: {{capacity: {{cpu: 8, memory: 8Gi}}}}"
        )
    };
    assert!(run("--pools", &node(""), &[]).out.contains("there is none to size"));
    let labelled = run("--pools", &node("cloud.google.com/gke-nodepool: main"), &[]).out;
    assert!(labelled.contains("Node pools: ") && !labelled.contains("none to size"), "{labelled}");
}

#[test]
fn a_wrong_call_says_what_is_wrong() {
    for (args, words) in [
        ("missing.yaml", "missing.yaml"),
        ("--kubernetes 1.12", "1.30 to 1.37"),
        ("--ignore memory-units", "memory-unit"),
        ("-w api", "no workload named"),
        ("--plan gke:big", "4x16"),
    ] {
        let outcome = run(args, SOUND, &[]);
        assert!(outcome.status == 2 && outcome.errors.contains(words), "{args}: {}", outcome.errors);
    }
}

#[test]
fn github_annotations_point_at_the_line() {
    let outcome = run("a.yaml -o github", "", &[("a.yaml", &SOUND.replace("512Mi", "512m"))]);
    assert!(outcome.out.starts_with("::warning file=a.yaml,line=9,"), "{}", outcome.out);
}

#[test]
fn names_cannot_steer_the_terminal() {
    let text =
        SOUND.replace("name: web", "name: \"\\e[2Jweb\\n::error::x\"").replace("name: app", "name: \"\\e]0;x\\a\"");
    // The annotations are empty without a finding.
    let text = text.replace("512Mi", "512m");
    for output in ["table", "markdown", "csv", "github", "json"] {
        let outcome = run(&format!("-o {output}"), &text, &[]);
        let all = outcome.out + &outcome.errors;
        assert!(
            !all.is_empty() && !all.contains(['\u{1b}', '\u{7}']) && !all.contains("\n::error::x"),
            "{output}: {all}"
        );
    }
}

#[test]
fn diff_compares_two_inputs_or_two_releases() {
    let files = [("old.yaml", SOUND), ("new.yaml", &SOUND.replace("512Mi", "1Gi"))];
    let changed = run("diff old.yaml new.yaml -o markdown", "", &files).out;
    assert!(
        changed.lines().any(|line| line.starts_with('|') && line.contains("512Mi") && line.contains("1Gi")),
        "{changed}"
    );

    let pod_level = "kind: Pod\nspec:\n  resources: {limits: {cpu: 1, memory: 1Gi}}\n  containers: [{name: app}]\n";
    let releases = run("diff - --from 1.33 --kubernetes 1.34", pod_level, &[]).out;
    assert!(releases.lines().any(|line| line.contains("BestEffort") && line.contains("Guaranteed")), "{releases}");
}

#[test]
fn fail_on_refuses_an_input_with_no_object() {
    for (text, cause) in [
        ("", "It is empty."),
        ("\u{feff} \r\n", "It is empty."),
        ("---\n# Source: shop/templates/web.yaml\n", "only comments"),
        ("apiVersion: v1\nitems: []\nkind: List\n", "a List with no items"),
        ("null", "no Kubernetes object"),
        ("{}", "no Kubernetes object"),
    ] {
        let outcome = run("--fail-on error", text, &[]);
        assert_eq!(outcome.status, 2, "{text}");
        assert!(outcome.errors.contains("in standard input") && outcome.errors.contains(cause), "{}", outcome.errors);
        assert_eq!(run("", text, &[]).status, 0);
    }
}

#[test]
fn fail_on_judges_each_named_file_and_a_directory_as_a_whole() {
    let files = [("rendered.yaml", ""), ("chart/off.yaml", "# off\n"), ("chart/web.yaml", SOUND)];
    let outcome = run("rendered.yaml chart --fail-on warning", "", &files);
    assert!(outcome.status == 2 && outcome.errors.contains("in rendered.yaml. It is empty."), "{}", outcome.errors);
    assert_eq!(run("chart --fail-on warning", "", &files).status, 0);
}

#[test]
fn a_reservation_in_the_wrong_unit_is_flagged_and_drawn_no_longer_than_a_bar() {
    let cluster = "---\nkind: KubeletConfiguration\nkubeReserved: {cpu: 100Mi}\n---\nkind: Node\n\
        status: {capacity: {cpu: 4, memory: 16Gi}}\n";
    let outcome = run("", &format!("{SOUND}{cluster}"), &[]);
    let bar = outcome.out.lines().find(|line| line.contains("- kube-reserved")).unwrap();
    assert_eq!(bar.matches('▒').count(), 24);
    assert!(outcome.out.contains("[cpu-unit]") && outcome.out.contains("[reservations-exceed-capacity]"));
}

#[test]
fn markdown_holds_the_plan_and_the_simulations_that_were_asked_for() {
    let (plan, load) = ("Your workloads need 1 node of type `m5.xlarge`", "#### Throttling of `app`");
    for (args, expected) in [("", [false, false]), ("--plan m5.xlarge", [true, false]), ("--load", [false, true])] {
        let markdown = run(&format!("-o markdown {args}"), SOUND, &[]).out;
        assert_eq!([plan, load].map(|words| markdown.contains(words)), expected, "{markdown}");
    }
}

#[test]
fn an_export_says_which_lines_and_files_it_left_out() {
    let files = [("a.yaml", SOUND), ("b.yaml", &SOUND.replace("512Mi", "512MB"))];
    let markdown = run("a.yaml b.yaml missing.yaml -o markdown", "", &files).out;
    let top: Vec<_> = markdown.lines().take(4).collect();
    assert!(top[0].starts_with("> **Incomplete.**") && top[2].starts_with("> - missing.yaml: "), "{markdown}");
    assert_eq!(top[3], "> - `b.yaml` line 9: `512MB` is not a Kubernetes quantity.");
    assert!(run("diff a.yaml b.yaml -o markdown", "", &files).out.starts_with("> **Incomplete.** Part of the new"));

    let csv = run("a.yaml b.yaml missing.yaml -o csv", "", &files);
    assert_eq!(
        csv.errors.lines().last().unwrap(),
        "podcalc: this CSV is incomplete. Its rows and figures do not include each object that has an error (b.yaml \
        line 9), and 1 file that could not be read."
    );
    assert_eq!(csv.out.lines().count(), 2);
    assert!(!run("a.yaml -o csv", "", &files).errors.contains("incomplete"));
}
