use super::*;

const POD: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: web # the shop
  labels: {env: prod}
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {\"env\":[{\"name\":\"A\",\"value\":\"hunter2\"}]}
spec:
  tolerations:
  - key: pool
    value: batch
  containers:
  - name: app
    image: shop:1
    env:
    - name: A
      value: hunter2
    - value: |
        hunter2

        hunter2
      name: B
    - name: C
      valueFrom: {secretKeyRef: {name: db, key: password}}
    resources:
      limits: {cpu: 500m, memory: 1Gi}
";
const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\ndata:\n  password: hunter2\n";

fn shared(text: &str) -> Shared {
    prepare(text, &Options::default(), false)
}

#[test]
fn secrets_go_and_comments_and_other_values_stay() {
    let shared = shared(&format!("{SECRET}---\n{POD}"));
    assert_eq!(shared.left_out, LeftOut { secrets: 1, env_values: 2, annotations: 1 });
    assert!(!shared.text.contains("hunter2") && !shared.text.contains("kind: Secret"), "{}", shared.text);
    for kept in ["# the shop", "{env: prod}", "value: batch", "name: B", "secretKeyRef"] {
        assert!(shared.text.contains(kept), "{kept} is not in {}", shared.text);
    }
    assert!(!shared.changes_result);
    assert_eq!(shared.options.kubernetes, Some(Default::default()));
    assert_eq!(self::shared(&shared.text).left_out, LeftOut::default());
}

#[test]
fn no_way_of_writing_a_secret_gets_through() {
    let json = r#"{"kind":"Pod","spec":{"containers":[{"name":"a","env":[{"name":"A","value":"hunter2"}]}]}}"#;
    let pretty = format!("{:#}", serde_json::from_str::<serde_json::Value>(json).unwrap());
    for text in [
        json,
        &json[..json.len() - 3],
        &pretty,
        &pretty[..pretty.len() - 3],
        &POD.replace('\n', "\r\n"),
        &format!("{POD}  broken: [\n"),
        &format!("{SECRET}  broken: [\n"),
        &format!("{POD}...\n{SECRET}"),
        &format!("Look:\n```yaml\n{SECRET}```\nand\n```\n{POD}```\n"),
        &POD.replace("    - name: C", "{{- if .x }}\n    - name: D\n      value: hunter2\n{{- end }}\n    - name: C"),
        "kind: List\nitems:\n- {kind: Secret, stringData: {a: hunter2}}\n- {kind: Service}\n",
        "kind: SecretList\nitems:\n- metadata: {name: a}\n  data: {a: hunter2}\n",
        "containers:\n- {name: a, env: &env [{name: A, value: hunter2}]}\n- {name: b, env: *env}\n",
        "db:\n  extraEnv:\n    password: hunter2\n  resources: {limits: {cpu: 1}}\n",
        "Name:  web\nContainers:\n  app:\n    Environment:\n      A:  hunter2\n          b: hunter2\n    Mounts: <none>\n",
    ] {
        let shared = shared(text);
        assert!(!shared.text.contains("hunter2"), "{text}\nbecame\n{}", shared.text);
        assert_ne!(shared.left_out, LeftOut::default(), "{text}");
    }
}

#[test]
fn a_text_with_no_secret_is_shared_as_it_is() {
    let schema = "openAPIV3Schema: {properties: {env: {type: array}}}\n";
    let gateway = "kind: Gateway\nspec:\n  certificateRefs:\n  - {kind: Secret, name: tls}\n";
    for text in
        ["", "# é\r\nlimits: {cpu: 1}", "Some words\n```yaml\nlimits: {cpu: 1}\n```\n---\n", "a: [", gateway, schema]
    {
        assert_eq!(shared(text).text, text);
    }
}

#[test]
fn a_secret_that_is_counted_keeps_only_its_name() {
    let (text, _) = secrets::leave_out(SECRET, Secrets::NameOnly);
    assert_eq!(text, "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n");
}

#[test]
fn it_says_when_leaving_out_changes_the_result() {
    assert!(shared(&format!("{SECRET}  broken: [\n---\n{POD}")).changes_result);
}

#[test]
fn trimming_keeps_the_answers_and_drops_the_rest() {
    let node = "apiVersion: v1\nkind: Node\nmetadata: {name: a}\nstatus:\n  capacity: {cpu: 2, memory: 4Gi}\n  \
        images: [{names: [big]}]\n  nodeInfo: {kubeletVersion: v1.31.2}\n";
    let text = format!("{POD}---\nkind: Ingress\nmetadata: {{name: door}}\n---\n{node}---\nlimits: {{cpu: lots}}\n");
    let trimmed = prepare(&text, &Options::default(), true);
    for gone in ["Ingress", "images", "annotations", "the shop"] {
        assert!(!trimmed.text.contains(gone), "{gone} is in {}", trimmed.text);
    }
    let (before, after) = (crate::analyze(&text, &Options::default()), crate::analyze(&trimmed.text, &trimmed.options));
    assert_eq!(after.kubernetes.to_string(), "1.31");
    assert_eq!(after.workloads[0].containers, before.workloads[0].containers);
    assert_eq!(after.nodes, before.nodes);
    assert!(after.has_errors());
}

#[test]
fn a_written_tree_reads_back_the_same() {
    let text = r#"{"a": [[1, "1"], {"b": "no", "": []}, "é\u00a0\n\"", "500m", "x: y", "1e3", null], "on": {}}"#;
    let trees = tree::parse(text).unwrap();
    assert_eq!(tree::parse(&tree::write_all(&trees)), Some(trees));
}

#[test]
fn no_cut_of_a_text_panics() {
    let text = format!("{SECRET}---\n{POD}---\né: “é”\n");
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..200 {
        let (from, length) = (random.usize(..text.len()), random.usize(..text.len()));
        let cut: String = text.chars().skip(from).take(length).collect();
        assert!(prepare(&cut, &Options::default(), round % 10 == 0).options.kubernetes.is_some());
    }
}
