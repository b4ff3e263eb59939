//! `kubectl describe pod`. It prints neither affinity nor overhead, and does not mark sidecars.

use super::{Builder, Section, taint_parts};
use crate::Value;

pub fn object<'a>(build: Builder<'a>, whole: Section<'_, 'a>) -> Value<'a> {
    let text = |key| whole.text(key).map(|text| build.text(text));
    let owner = whole.text("Controlled By").and_then(|owner| owner.split_once('/'));
    let phase = whole.text("Status");
    let metadata = vec![
        ("namespace", text("Namespace")),
        ("labels", Some(build.labels(whole.items("Labels")))),
        (
            "ownerReferences",
            owner.map(|(kind, name)| build.list([build.texts([("kind", Some(kind)), ("name", Some(name))])])),
        ),
        ("deletionTimestamp", phase.filter(|phase| phase.starts_with("Terminating")).map(|phase| build.text(phase))),
    ];

    let is_running = |container: Section<'_, 'a>| container.text("State") == Some("Running");
    let inits: Vec<_> = whole.get("Init Containers").into_iter().flat_map(Section::children).collect();
    let apps: Vec<_> = whole.get("Containers").into_iter().flat_map(Section::children).collect();
    // One that still runs after a later one has started can only be a sidecar.
    let has_started = |container: &Section<'_, 'a>| container.text("State").is_some_and(|state| state != "Waiting");
    let is_sidecar = |index: usize| is_running(inits[index]) && inits[index + 1..].iter().chain(&apps).any(has_started);
    let volumes = whole.get("Volumes").into_iter().flat_map(Section::children);
    let claims = volumes
        .filter_map(|volume| volume.text("ClaimName"))
        .map(|claim| build.texts([("persistentVolumeClaim", Some(claim))]));
    let spec = build.map([
        ("containers", Some(build.list(apps.iter().map(|app| container(build, *app, false))))),
        (
            "initContainers",
            Some(build.list((0..inits.len()).map(|index| container(build, inits[index], is_sidecar(index))))),
        ),
        ("resources", whole.get("Resources").map(|section| resources(build, section))),
        ("priority", whole.text("Priority").map(|priority| build.number(priority))),
        ("priorityClassName", text("Priority Class Name")),
        ("runtimeClassName", text("Runtime Class Name")),
        ("nodeName", whole.text("Node").and_then(|node| node.split('/').next()).map(|name| build.text(name))),
        ("nodeSelector", Some(build.labels(whole.items("Node-Selectors")))),
        ("tolerations", Some(build.list(whole.items("Tolerations").map(|line| toleration(build, line))))),
        (
            "topologySpreadConstraints",
            Some(build.list(whole.items("Topology Spread Constraints").filter_map(|line| spread(build, line)))),
        ),
        ("volumes", Some(build.list(claims))),
    ]);
    build.object("Pod", build.metadata(whole.text("Name"), "pod", metadata), spec, build.texts([("phase", phase)]))
}

fn resources<'a>(build: Builder<'a>, section: Section<'_, 'a>) -> Value<'a> {
    build.map([("requests", build.amounts(section.get("Requests"))), ("limits", build.amounts(section.get("Limits")))])
}

fn container<'a>(build: Builder<'a>, section: Section<'_, 'a>, is_sidecar: bool) -> Value<'a> {
    let ports =
        section.text("Host Ports").or(section.text("Host Port")).into_iter().flat_map(|ports| ports.split(", "));
    let ports = ports.filter_map(|port| port.split(' ').next()?.split_once('/'));
    build.map([
        ("name", Some(build.text(section.key))),
        ("image", section.text("Image").map(|image| build.text(image))),
        ("restartPolicy", is_sidecar.then(|| build.text("Always"))),
        ("resources", Some(resources(build, section))),
        (
            "ports",
            Some(build.list(ports.map(|(port, protocol)| {
                build.map([("hostPort", Some(build.number(port))), ("protocol", Some(build.text(protocol)))])
            }))),
        ),
    ])
}

/// Such as `key=value:NoSchedule` or `key:NoExecute op=Exists for 300s`.
fn toleration<'a>(build: Builder<'a>, line: &'a str) -> Value<'a> {
    let [key, value, effect] = taint_parts(line.split(' ').next().filter(|word| *word != "op=Exists").unwrap_or(""));
    build.texts([key, value, effect, ("operator", line.contains("op=Exists").then_some("Exists"))])
}

/// Such as `zone:DoNotSchedule when max skew 1 is exceeded for selector app=web,tier in (a,b)`.
fn spread<'a>(build: Builder<'a>, line: &'a str) -> Option<Value<'a>> {
    let (head, rest) = line.split_once(" when max skew ")?;
    let (key, when) = head.rsplit_once(':')?;
    let selector = rest.split_once(" for selector ").map(|(_, selector)| {
        let mut is_in_set = false;
        let clauses = selector.split(move |c| {
            is_in_set = (is_in_set || c == '(') && c != ')';
            c == ',' && !is_in_set
        });
        build.map([(
            "matchExpressions",
            Some(build.list(clauses.filter(|clause| *clause != "<none>").map(|clause| requirement(build, clause)))),
        )])
    });
    Some(build.map([
        ("topologyKey", Some(build.text(key))),
        ("whenUnsatisfiable", Some(build.text(when))),
        ("maxSkew", rest.split(' ').next().map(|skew| build.number(skew))),
        ("labelSelector", selector),
    ]))
}

fn requirement<'a>(build: Builder<'a>, clause: &'a str) -> Value<'a> {
    let signs = [(" notin ", "NotIn"), (" in ", "In"), ("!=", "NotIn"), ("=", "In")];
    let compared = signs
        .into_iter()
        .find_map(|(sign, operator)| clause.split_once(sign).map(|(key, values)| (key, operator, Some(values))));
    let (key, operator, values) = compared
        .unwrap_or(clause.strip_prefix('!').map_or((clause, "Exists", None), |key| (key, "DoesNotExist", None)));
    let values =
        values.map(|values| build.list(values.trim_matches(['(', ')']).split(',').map(|value| build.text(value))));
    build.map([("key", Some(build.text(key))), ("operator", Some(build.text(operator))), ("values", values)])
}
