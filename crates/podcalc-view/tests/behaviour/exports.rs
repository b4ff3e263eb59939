//! An export holds what the screen shows, and says what it lacks.

use podcalc_core::{Analysis, Analyzer, Source};
use podcalc_view::compare::Earlier;
use podcalc_view::{Id, Question, export};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::json;

use crate::{containers, deployment, node, options, pod, quota, top};

/// Each view, with words that it shows for [`shop`] and that no other does.
const VIEWS: [(&str, &str); 11] = [
    ("breakdown", "| Cap on the pod | 1 GiB |"),
    ("qos", "| app | CPU | 1500m | 2 | ✗ "),
    ("cgroups", "| `cpu.max` | `200000 100000` |"),
    ("fit", "| `a` | Fits | The node has room for 2 of these pods, then CPU runs out. | CPU: needs 1500m, 4 free;"),
    ("quota", "| `requests.cpu` | 5 | steady state 4600m, rollout peak 6100m (**over**)"),
    ("nodes", "3 of 4 pods fit on 1 node."),
    ("capacity", "Your workloads need 2 nodes of type `m5.xlarge`."),
    ("cpu", "Settings: CPU time per call 25 ms; Threads 1."),
    ("memory", "| Kill order | Usage | oom\\_score\\_adj | Score |"),
    ("autoscalers", "The CPU target is 80% of the 1500m that a pod requests."),
    ("right-size", "| app CPU | 300m | 1500m → 300m |"),
];

fn shop(name: &str) -> String {
    let autoscaler = format!(
        "---\napiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {{name: {name}}}\n\
        spec: {{maxReplicas: 3, scaleTargetRef: {{kind: Deployment, name: {name}}}}}\n"
    );
    pod("cache", &containers("requests: {cpu: 100m}"))
        + &deployment(name, "replicas: 3", &containers("requests: {cpu: 1500m}, limits: {cpu: 2, memory: 1Gi}"))
        + &autoscaler
        + &node("a", "z", "cpu: 4, memory: 8Gi")
        + &quota("requests.cpu: 5")
        + &top([("web-6b7f9c5d4f-2xk8p", 300, 200)])
}

fn analysis(text: &str) -> Analysis {
    let options = options(json!({"scenario": {"newNode": {"instance": "m5.xlarge"}}}));
    Analyzer::default().analyze(&[Source::new(text)], &options)
}

fn question(view: &str, workload: Option<usize>) -> Question {
    Question { view: Some(view.into()), workload: workload.map(Id::from_index), ..Question::default() }
}

#[test]
fn markdown_is_the_open_view_and_no_other() {
    let analysis = analysis(&shop("web"));
    for (open, _) in VIEWS {
        let markdown = export::markdown(&analysis, &question(open, Some(1)), None);
        assert!(markdown.starts_with("### Deployment `web`") && !markdown.contains("| Workload | Namespace"));
        for (view, words) in VIEWS {
            assert_eq!(markdown.contains(words), view == open, "{words}\n{markdown}");
        }
    }
}

#[test]
fn markdown_of_compare_has_the_changes_or_says_that_there_is_no_baseline() {
    let (old, new) = (analysis(&shop("web").replace("1500m", "1")), analysis(&shop("web")));
    let markdown = export::markdown(&new, &question("compare", None), Some(&old.into()));
    assert!(markdown.contains("| `1` | `1500m` |"), "{markdown}");
    assert!(export::markdown(&new, &question("compare", None), None).contains("There is nothing to compare yet."));
}

#[test]
fn markdown_of_the_table_has_the_rows_that_match_the_filter() {
    let analysis = analysis(&shop("web"));
    let table = |filter: &str| {
        let markdown = export::markdown(
            &analysis,
            &Question {
                table: podcalc_view::TableSettings { filter: filter.into(), ..Default::default() },
                ..question("qos", None)
            },
            None,
        );
        let first_cells = markdown.lines().filter_map(|line| line.strip_prefix("| ")?.split(" |").next());
        markdown.lines().take(1).chain(first_cells.skip(2)).map(String::from).collect::<Vec<_>>()
    };
    assert_eq!(table(" "), ["### 2 workloads", "Deployment `web`", "Pod `cache`", "**All admitted pods**"]);
    assert_eq!(table("PENDING deploy"), ["### 1 of 2 workloads, filtered by `PENDING deploy`", "Deployment `web`"]);
    assert_eq!(table("pending pod"), ["### 0 of 2 workloads, filtered by `pending pod`"]);
}

#[test]
fn markdown_of_a_broken_text_opens_with_what_it_left_out() {
    let broken = analysis(&(pod("lost", &containers("limits: {memory: 1GB}")) + &shop("web")));
    let sound = analysis(&shop("web"));
    let warning = "> **Incomplete.** Part of your YAML could not be read. Each object with an error is left out, and \
        the figures below do not include it:\n>\n> - Line 5: `1GB` is not a Kubernetes quantity.\n\n";
    for question in VIEWS.map(|(view, _)| question(view, Some(1))).into_iter().chain([Question::default()]) {
        assert!(export::markdown(&broken, &question, None).starts_with(warning), "{question:?}");
        assert!(!export::markdown(&sound, &question, None).contains("Incomplete"));
    }
    let compare = question("compare", None);
    let (sound, broken) = (Earlier::from(sound), Earlier::from(broken));
    let compared = |old, new: &Earlier| export::markdown(&new.analysis, &compare, Some(old));
    assert!(compared(&broken, &sound).starts_with(&warning.replace("your YAML", "the baseline")));
    assert!(compared(&sound, &broken).starts_with(&warning.replace("your YAML", "the new YAML")));
}

#[test]
fn a_renderer_finds_no_markup_in_the_names_of_any_view() {
    for name in ["<img src=x>", "[a](b)", "`<b>`", "a|*b*", "\n```\n<b>"] {
        let quoted = json!(name).to_string();
        let text = shop(&quoted).replace("name: a,", &format!("name: {quoted},")).replace("team", &quoted);
        let analysis = analysis(&text.replace("name: app", &format!("name: {quoted}")));
        for question in VIEWS.into_iter().flat_map(|(view, _)| [question(view, None), question(view, Some(1))]) {
            let markdown = export::markdown(&analysis, &question, None);
            for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
                let is_markup = matches!(
                    event,
                    Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. } | Tag::Emphasis)
                );
                assert!(!is_markup, "{event:?} in {markdown}");
            }
        }
    }
}

#[test]
fn csv_counts_placed_and_pending_pods_only_if_that_is_known() {
    let last_cells = |text: &str, settings| {
        let csv = export::csv(&Analyzer::default().analyze(&[Source::new(text)], &options(settings)));
        csv.lines().map(|line| line.splitn(14, ',').last().unwrap().to_string()).collect::<Vec<_>>()
    };
    let web = deployment("web", "replicas: 3", &containers("requests: {cpu: 1500m}"));
    let with_node = web.clone() + &node("a", "z", "cpu: 4, memory: 8Gi");
    assert_eq!(last_cells(&with_node, json!({})), ["placed_pods,pending_pods,unknown_because", "2,1,"]);
    assert_eq!(last_cells(&web, json!({}))[1], ",,");
    assert_eq!(last_cells(&with_node, json!({"scenario": {"lostNodes": ["a"]}}))[1], "0,3,");
}

#[test]
fn an_hpa_threshold_that_no_usage_reaches_is_no_number() {
    let analysis =
        analysis(&shop("web").replace("maxReplicas: 3", "maxReplicas: 3, behavior: {scaleUp: {tolerance: 8Ei}}"));
    let report = json!(analysis.report());
    let metric = &report["workloads"][1]["autoscaling"]["horizontal"]["metrics"][0];
    assert_eq!((&metric["scalesUpFrom"], &metric["scalesDownBelow"]), (&json!(null), &json!("810m")));
    let markdown = export::markdown(&analysis, &question("autoscalers", None), None);
    assert!(
        markdown.contains("No real usage is high enough for the HPA to add pods. It removes pods below 810m."),
        "{markdown}"
    );
}
