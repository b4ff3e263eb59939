//! What the form for a node pool writes into the Cluster document, or why it cannot.

use podcalc_core::stages::model::{Cluster, MOST_NODES, MOST_USD_PER_HOUR, Survive};
use podcalc_core::stages::node::NodeTemplate;
use podcalc_core::{Analysis, NewNode};
use podcalc_yaml::{Markup, Step, Yaml, markup, quoted, write_document};
use serde::{Deserialize, Serialize};

use crate::unknown::in_plain_words;
use crate::{Change, Context};

const EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

/// Each field as it was typed. An empty one is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PoolForm {
    pub name: String,
    pub instance: String,
    pub zones: String,
    pub labels: String,
    pub taints: String,
    pub min_nodes: String,
    pub max_nodes: String,
    pub usd_per_hour: String,
    /// `node` or `zone`.
    pub survive: String,
}

/// Adds the pool to the input's Cluster document, or writes one.
pub fn add_pool(analysis: &Analysis, form: &PoolForm) -> Change {
    change(Context::new(analysis), form).unwrap_or_else(|problem| Change::Refused(in_plain_words(&problem)))
}

fn change(context: Context<'_>, form: &PoolForm) -> Result<Change, Markup> {
    let pool = pool(context, form)?;
    let survive =
        [("node", Survive::Node), ("zone", Survive::Zone)].into_iter().find(|(name, _)| *name == form.survive);
    if let Some(cluster) = &context.inventory.cluster {
        let mut edits = Vec::new();
        for step in steps(cluster, pool, survive) {
            let edit = step.and_then(|step| step.text_edit(&context.map));
            edits
                .push(edit.ok_or("podcalc cannot edit your Cluster document as it is written. Add the pool by hand.")?);
        }
        return Ok(Change::Edits(edits));
    }
    if context.inventory.pools.has_unread_cluster {
        return Err("Your Cluster document has an error. Fix it, and then add the pool.".into());
    }
    let mut spec = Vec::from_iter(survive.map(|(name, _)| ("survive".to_string(), Yaml::text(name))));
    spec.push(("nodePools".into(), Yaml::List(vec![pool])));
    let document =
        [("apiVersion", Yaml::text("podcalc/v1")), ("kind", Yaml::text("Cluster")), ("spec", Yaml::Map(spec))];
    Ok(Change::AppendToCluster(write_document(&Yaml::map(document))))
}

/// A step is `None` if the document has no place for it.
fn steps(cluster: &Cluster, pool: Yaml, survive: Option<(&str, Survive)>) -> Vec<Option<Step>> {
    let (mut steps, mut entries) = (Vec::new(), Vec::new());
    match (survive, &cluster.survive) {
        (Some((new, wanted)), Some(stated)) if wanted != stated.value => {
            let old = if stated.value == Survive::Zone { "zone" } else { "node" };
            steps.push(Some(Step::ReplaceText { span: stated.span, old: old.into(), new: new.into() }));
        }
        (Some((name, _)), None) => entries.push(("survive".to_string(), Yaml::text(name))),
        _ => {}
    }
    match cluster.pools_key {
        Some(key) => steps.push(Some(Step::Prepend { key, items: vec![pool] })),
        None => entries.push(("nodePools".into(), Yaml::List(vec![pool]))),
    }
    if !entries.is_empty() {
        steps.push(cluster.place_in_spec.map(|place| Step::Insert(place, entries)));
    }
    steps
}

fn pool(context: Context<'_>, form: &PoolForm) -> Result<Yaml, Markup> {
    let mut entries = vec![("name", Yaml::text(name(context, form.name.trim())?)), ("instance", instance(form)?)];
    let zones: Vec<Yaml> = words(&form.zones).map(Yaml::text).collect();
    if !zones.is_empty() {
        entries.push(("zones", Yaml::List(zones).on_one_line()));
    }
    let labels = words(&form.labels).map(label).collect::<Result<Vec<_>, _>>()?;
    if !labels.is_empty() {
        entries.push(("labels", Yaml::Map(labels).on_one_line()));
    }
    let taints = words(&form.taints).map(taint).collect::<Result<Vec<_>, _>>()?;
    if !taints.is_empty() {
        entries.push(("taints", Yaml::List(taints).on_one_line()));
    }
    let (min, max) = (nodes("minimum", &form.min_nodes)?, nodes("maximum", &form.max_nodes)?);
    if max.is_some_and(|max| Some(max) < min) {
        return Err("The maximum number of nodes is below the minimum. Raise it, or leave it empty.".into());
    }
    entries.extend(min.map(|nodes| ("minNodes", Yaml::Number(nodes))));
    entries.extend(max.map(|nodes| ("maxNodes", Yaml::Number(nodes))));
    entries.extend(price(form.usd_per_hour.trim())?.map(|usd| ("usdPerHour", Yaml::Decimal(usd))));
    Ok(Yaml::Map(entries.into_iter().map(|(key, value)| (key.into(), value)).collect()))
}

fn words(typed: &str) -> impl Iterator<Item = &str> {
    typed.split([',', ' ']).filter(|word| !word.is_empty())
}

fn name(context: Context<'_>, typed: &str) -> Result<String, Markup> {
    let is_taken =
        |name: &str| context.pools.iter().flat_map(|plan| &plan.catalog.pools).any(|pool| &*pool.name == name);
    if typed.is_empty() {
        return Ok((1..).map(|number| format!("pool-{number}")).find(|name| !is_taken(name)).unwrap_or_default());
    }
    if is_taken(typed) {
        return Err(markup!["There is already a pool named ", quoted(typed), ". Choose another name."]);
    }
    Ok(typed.into())
}

fn instance(form: &PoolForm) -> Result<Yaml, Markup> {
    let typed = form.instance.trim();
    if typed.is_empty() {
        return Err("Enter the pool's machine type, such as m5.large.".into());
    }
    let mut node = NewNode::default();
    node.instance = Some(typed.into());
    Ok(Yaml::text(NodeTemplate::new(&node)?.name()))
}

fn label(typed: &str) -> Result<(String, Yaml), Markup> {
    match typed.split_once('=') {
        Some((key, value)) if !key.is_empty() => Ok((key.into(), Yaml::text(value))),
        _ => Err(markup!["The label ", quoted(typed), " must be a key and a value, such as pool=data."]),
    }
}

/// As `kubectl taint` takes it. Without an effect, it is NoSchedule.
fn taint(typed: &str) -> Result<Yaml, Markup> {
    let (pair, effect) = typed.split_once(':').unwrap_or((typed, EFFECTS[0]));
    let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
    if key.is_empty() || !EFFECTS.contains(&effect) {
        let effects = "NoSchedule, PreferNoSchedule or NoExecute";
        return Err(markup![
            "The taint ",
            quoted(typed),
            " must be like pool=data:NoSchedule. Its effect is ",
            effects,
            "."
        ]);
    }
    let entries = [("key", key), ("value", value), ("effect", effect)].into_iter().filter(|(_, text)| !text.is_empty());
    Ok(Yaml::Map(entries.map(|(key, text)| (key.into(), Yaml::text(text))).collect()))
}

fn nodes(what: &str, typed: &str) -> Result<Option<u64>, Markup> {
    match typed.trim().parse::<u32>() {
        Ok(nodes) if nodes <= MOST_NODES => Ok(Some(nodes.into())),
        _ if typed.trim().is_empty() => Ok(None),
        _ => Err(markup![
            "The ",
            what,
            " must be a whole number of nodes from 0 to ",
            MOST_NODES,
            ", not ",
            quoted(typed),
            "."
        ]),
    }
}

fn price(typed: &str) -> Result<Option<f64>, Markup> {
    match typed.trim_start_matches('$').parse::<f64>() {
        Ok(usd) if (0.0..=MOST_USD_PER_HOUR).contains(&usd) => Ok(Some(usd.abs())),
        _ if typed.is_empty() => Ok(None),
        _ => Err(markup![
            "The price must be the dollars for one node and one hour, such as 0.4, not ",
            quoted(typed),
            "."
        ]),
    }
}
