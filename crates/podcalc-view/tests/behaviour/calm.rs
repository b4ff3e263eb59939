//! A view says a thing once, and names what it is about so that it cannot be mistaken.

use podcalc_core::{Analysis, Analyzer, Options, Source};
use podcalc_view::{Explanation, Overview, Phrase, Question};

use crate::{containers, node, pod};

fn analysis(text: &str) -> Analysis {
    Analyzer::default().analyze(&[Source::new(text)], &Options::default())
}

fn explanation(text: &str) -> Explanation {
    podcalc_view::explain(&analysis(text), Default::default(), None).unwrap()
}

fn overview(text: &str) -> Overview {
    podcalc_view::answer(&analysis(text), &Question::default(), None).overview
}

#[test]
fn start_up_is_remarked_on_once_for_the_resources_that_it_does_not_set() {
    let remarks = |memory: &str| -> Vec<String> {
        let init = format!("{{name: setup, image: a, resources: {{requests: {{cpu: 1m, memory: {memory}}}}}}}");
        let text = pod("web", &format!("initContainers: [{init}], {}", containers("requests: {cpu: 1, memory: 1Gi}")));
        let remarks = explanation(&text).breakdown.resources.into_iter().flat_map(|it| it.remarks);
        remarks.map(|it| it.text.to_string()).filter(|text| text.contains("needs no more")).collect()
    };
    let ending = ", because start-up needs no more than they do.";
    assert_eq!(remarks("1Mi"), [format!("The running containers set the pod's CPU and memory requests{ending}")]);
    assert_eq!(remarks("2Gi"), [format!("The running containers set the pod's CPU request{ending}")]);
}

#[test]
fn a_row_of_a_node_s_table_has_no_container_named_total() {
    let row = explanation(
        "Name:  a\nRoles:  <none>\nCapacity:\n  cpu:  4\n  memory:  8Gi\nAllocatable:\n  cpu:  4\n  memory:  8Gi\n\
        Non-terminated Pods:  (1 in total)\n  \
        Namespace  Name   CPU Requests  CPU Limits  Memory Requests  Memory Limits  Age\n  \
        ---------  ----   ------------  ----------  ---------------  -------------  ---\n  \
        default    web-1  100m (2%)     1 (25%)     128Mi (1%)       256Mi (3%)     3d\n",
    );
    assert_eq!(row.cgroup.container, "all containers");
    assert_eq!(row.cgroups.levels.last().unwrap().title, "all containers");
    assert!(row.cgroups.footer.confirm[0].starts_with("kubectl exec web-1 -n default -- cat"));
    assert_eq!(row.qos.reason.text.to_string(), "The pod has a CPU request of 100m and a limit of 1.");
}

#[test]
fn a_sentence_that_names_its_line_is_not_followed_by_it() {
    let phrase = |text: &str| Phrase { text: text.into(), lines: vec![17] };
    assert!(phrase("Lower the request (line 17).").lines_to_append().is_empty());
    assert!(phrase("Fix line 17").lines_to_append().is_empty());
    assert_eq!(phrase("Fix line 170.").lines_to_append(), [17]);
    assert_eq!(phrase("Lower the request.").lines_to_append(), [17]);
}

#[test]
fn a_lone_kustomization_or_chart_offers_the_command_that_renders_it() {
    let kustomization = "resources:\n- web.yaml\n";
    assert_eq!(overview(kustomization).render_command.as_deref(), Some("kubectl kustomize DIR"));
    assert_eq!(
        overview("apiVersion: v2\nname: web\nversion: 1.0.0\n").render_command.as_deref(),
        Some("helm template NAME DIR")
    );
    assert_eq!(overview(&format!("{kustomization}{}", pod("web", &containers("")))).render_command.as_deref(), None);
    assert_eq!(overview("").render_command.as_deref(), None);
}

#[test]
fn a_name_comes_with_its_namespace_only_if_another_namespace_has_it_too() {
    let too_large = |name: &str, namespace: &str| {
        pod(&format!("{name}, namespace: {namespace}"), &containers("limits: {cpu: 9, memory: 1Gi}"))
    };
    let messages = |text: &str| overview(text).notices.iter().map(|it| it.message.to_string()).collect::<String>();
    let pods = too_large("web", "prod") + &too_large("web", "test") + &too_large("db", "test");
    let pending = messages(&(pods + &node("a", "one", "cpu: 4, memory: 8Gi")));
    for name in ["`prod/web`", "`test/web`", "`db`"] {
        assert!(pending.contains(name), "{pending}");
    }

    let reported = messages(
        "NAMESPACE  NAME  READY  STATUS     RESTARTS  AGE\nprod       db-0  0/1    OOMKilled  3         5m\n\
        test       db-0  0/1    OOMKilled  3         5m\n",
    );
    assert!(reported.contains("`prod/db-0`") && reported.contains("`test/db-0`"), "{reported}");
}
