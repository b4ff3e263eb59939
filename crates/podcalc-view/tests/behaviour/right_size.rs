//! Right-sizing offers only amounts that the quota and the nodes can hold.

use podcalc_core::{Analyzer, Source};
use podcalc_view::{LoadTopic, Offer, Panel, PanelKind, Question, Section, Tone};

use crate::{containers, deployment, nodes, quota, top};

fn first_section(text: &str, topic: LoadTopic) -> Section {
    let analysis = Analyzer::default().analyze(&[Source::new(text)], &Default::default());
    let question = Question { panel: Some(PanelKind::Load(topic)), ..Question::default() };
    let Some(Panel::Load(_, view)) = podcalc_view::panel(&analysis, &question, None) else { panic!("no view") };
    view.sections.into_iter().find(|section| !section.title.is_empty() && !section.lead.text.is_empty()).unwrap()
}

fn busy_web(spec: &str) -> String {
    deployment("web", "replicas: 3", spec) + &top([("web-7d9c6b5f44-bcdfg", 1000, 100)])
}

#[test]
fn the_button_is_offered_only_if_every_replica_keeps_its_room() {
    let with = |cluster: String| {
        let section = first_section(&(busy_web(&containers("requests: {cpu: 100m}")) + &cluster), LoadTopic::RightSize);
        (section.offers.iter().any(|offer| matches!(offer, Offer::Fix(..))), section.notes[0].text.to_string())
    };
    assert!(with(nodes(3, "cpu: 1, memory: 8Gi") + &quota("requests.cpu: 3")).0);
    assert_eq!(
        with(nodes(2, "cpu: 1, memory: 8Gi")),
        (false, "The nodes would hold 2 of the 3 pods with these amounts. Add a node first.".into())
    );
    let (is_offered, note) = with(quota("requests.cpu: 2500m"));
    assert!(!is_offered && note.starts_with("The quota would admit 2 of the 3 pods"), "{note}");
}

#[test]
fn a_pod_with_a_sidecar_needs_the_usage_of_each_container() {
    let text = busy_web("containers: [{name: app, image: a}, {name: proxy, image: a}]");
    assert!(first_section(&text, LoadTopic::RightSize).lead.text.to_string().contains("kubectl top pod --containers"));
}

#[test]
fn limits_are_not_green_without_usage() {
    let spec = containers("limits: {memory: 1Gi}");
    assert_eq!(first_section(&deployment("web", "replicas: 1", &spec), LoadTopic::Memory).tone, Tone::Plain);
    assert_eq!(first_section(&busy_web(&spec), LoadTopic::Memory).tone, Tone::Good);
}
