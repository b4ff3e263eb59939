//! The instance types, zones and labels that a Karpenter NodePool allows.

use std::collections::HashSet;

use podcalc_yaml::{Diagnostic, code, markup, quoted};

use super::Catalog;
use crate::matching::requirement_matches;
use crate::model::{
    Bearing, Cause, Gap, Inventory, Labels, Name, NodePool, OS_LABEL, Operator, Requirement, Subject, ZONE_LABEL,
};
use crate::node::instances::{self, Instance};
use crate::node::{
    ARCH_LABEL, INSTANCE_TYPE_LABEL, NodeTemplate, disk_zone_label, is_known_type_label, type_label_prefix,
};
use crate::options::Provider;
use crate::order::Order;

const CAPACITY_TYPE_LABEL: &str = "karpenter.sh/capacity-type";
const MOST_VARIANTS: usize = 8;
const MOST_ZONES: usize = 12;
/// The starts of the EC2 families with an accelerator that is no GPU.
const ACCELERATED_FAMILIES: [&str; 6] = ["inf", "trn", "dl", "vt", "f1", "f2"];

/// Each key, operator and values by which some pod chooses its nodes.
pub(super) struct Wishes(pub Vec<(Name, Operator, Vec<Name>)>);

impl Wishes {
    pub fn of(inventory: &Inventory) -> Self {
        let mut wishes = Vec::new();
        let mut seen = HashSet::new();
        let mut add = |key: &Name, operator: Operator, values: &[Name]| {
            if seen.insert((key.clone(), operator as u8, values.to_vec())) {
                wishes.push((key.clone(), operator, values.to_vec()));
            }
        };
        for workload in &inventory.workloads {
            let placement = &workload.spec.placement;
            for (key, wanted) in placement.node_selector.iter() {
                add(key, Operator::In, std::slice::from_ref(&wanted.value));
            }
            for term in placement.node_affinity.iter().flat_map(|terms| &terms.value) {
                term.expressions.iter().for_each(|wish| add(&wish.key, wish.operator, &wish.values));
            }
            for constraint in placement.spread.iter().filter(|constraint| constraint.is_hard) {
                add(&constraint.topology_key, Operator::Exists, &[]);
            }
        }
        Self(wishes)
    }

    fn mention(&self, key: &str) -> bool {
        self.0.iter().any(|(wished, ..)| **wished == *key)
    }
}

/// The zones that a pool of any kind names.
pub(super) fn zones(pool: &NodePool) -> Option<Vec<Name>> {
    if !pool.zones.is_empty() {
        return Some(pool.zones.clone());
    }
    if let Some(zone) = pool.labels.get(ZONE_LABEL) {
        return Some(vec![zone.clone()]);
    }
    let mut zones = crate::order::distinct(listed_values(pool, ZONE_LABEL)?.iter().cloned());
    zones.truncate(MOST_ZONES);
    Some(zones)
}

fn listed_values<'a>(pool: &'a NodePool, key: &str) -> Option<&'a [Name]> {
    let listing = pool.requirements.iter().find(|it| *it.key == *key && it.operator == Operator::In)?;
    Some(&listing.values)
}

fn allows(pool: &NodePool, key: &str, value: &Name) -> bool {
    pool.requirements.iter().all(|it| *it.key != *key || requirement_matches(it, Some(value)))
}

/// Gives the provider of the pool's nodes.
pub(super) fn add_offers(
    catalog: &mut Catalog,
    pool: &NodePool,
    zones: &[Name],
    wishes: &Wishes,
    inventory: &mut Inventory,
) -> Result<Provider, Box<Diagnostic>> {
    let zones: Vec<Name> = zones.iter().filter(|zone| allows(pool, ZONE_LABEL, zone)).cloned().collect();
    let templates = allowed_types(pool, &checked_requirements(pool, inventory), wishes);
    let variants = label_variants(pool, wishes);
    let Some(first) = templates.first().filter(|_| !zones.is_empty() && !variants.is_empty()) else {
        let message =
            markup!["No instance type that podcalc knows meets the requirements of ", quoted(&pool.name), "."];
        let hint = markup!["Check the values under ", code("requirements"), ". podcalc left out this pool."];
        return Err(Diagnostic::warning(pool.span, message).hint(hint).into());
    };
    for template in &templates {
        let mut node = template.node_of_pool(pool);
        for (variant, labels) in variants.iter().enumerate() {
            for (key, value) in labels.iter() {
                node.meta.labels.insert(key.clone(), value.clone());
            }
            for offer in catalog.add_shape(&node, &zones, disk_zone_label(pool, template.provider)) {
                (offer.variant, offer.is_last_resort) = (variant, template.instance.is_some_and(is_last_resort));
            }
        }
    }
    Ok(first.provider)
}

fn is_about_the_type(pool: &NodePool, key: &str) -> bool {
    key.starts_with(type_label_prefix(pool))
        || [INSTANCE_TYPE_LABEL, ARCH_LABEL, "beta.kubernetes.io/arch", "beta.kubernetes.io/instance-type"]
            .contains(&key)
}

/// The requirements on the instance type that podcalc's list can answer. It says which it cannot.
fn checked_requirements<'a>(pool: &'a NodePool, inventory: &mut Inventory) -> Vec<&'a Requirement> {
    let mut checked = Vec::new();
    for requirement in pool.requirements.iter().filter(|it| is_about_the_type(pool, &it.key)) {
        let Requirement { key, span, .. } = requirement;
        if key.strip_prefix(type_label_prefix(pool)).is_none_or(is_known_type_label) {
            checked.push(requirement);
            continue;
        }
        let message =
            markup!["podcalc does not know which instance types meet ", quoted(key), ", and allows them all."];
        let hint = markup!["To be sure of the plan, list the types under ", code(INSTANCE_TYPE_LABEL), " instead."];
        inventory.diagnostics.push(Diagnostic::warning(*span, message).hint(hint));
        let cause = Cause::UncheckedRequirement(key.clone());
        inventory.gaps.push(Gap { span: *span, cause, bearing: Bearing::Place, subject: Subject::default() });
    }
    checked
}

/// The cheapest first. A type is left out if a cheaper one is the same to every pod.
fn allowed_types(pool: &NodePool, requirements: &[&Requirement], wishes: &Wishes) -> Vec<NodeTemplate> {
    let mut types: Vec<&Instance> = instances::all().iter().filter(|it| Some(it.provider) == pool.provider).collect();
    let price = |instance: &Instance| instance.usd_per_hour.unwrap_or(f64::MAX);
    types.order_by(|a, b| price(a).total_cmp(&price(b)));
    let listed = listed_values(pool, INSTANCE_TYPE_LABEL);
    let mut templates = Vec::new();
    let mut seen = HashSet::new();
    for instance in types {
        if listed.is_some_and(|names| !names.iter().any(|name| **name == *instance.name)) {
            continue;
        }
        let Ok(template) = NodeTemplate::of_pool(pool, Some(instance.name)) else { continue };
        let labels = template.labels_in_pool(pool);
        if !requirements.iter().all(|it| requirement_matches(it, labels.get(&it.key))) {
            continue;
        }
        let wished: Vec<Name> = labels.iter().filter(|(key, _)| wishes.mention(key)).map(|it| it.1.clone()).collect();
        let size = (
            instance.cpus,
            instance.memory_mib,
            template.gpus,
            template.resolved().max_pods,
            instance.neuron_devices(),
        );
        if seen.insert((size, instance.gpu_resource(), is_last_resort(instance), wished)) {
            templates.push(template);
        }
    }
    templates
}

fn is_last_resort(instance: &Instance) -> bool {
    let is_accelerated = ACCELERATED_FAMILIES.iter().any(|family| instance.name.starts_with(family));
    is_accelerated || !instance.gpu_model.is_empty() || instance.name.contains(".metal")
}

/// The ways to set the labels that Karpenter chooses at launch. Only a label that some pod asks about varies.
fn label_variants(pool: &NodePool, wishes: &Wishes) -> Vec<Labels> {
    let mut keys: Vec<&str> = pool.requirements.iter().map(|requirement| &*requirement.key).collect();
    keys.push(CAPACITY_TYPE_LABEL);
    keys.retain(|key| !is_about_the_type(pool, key) && *key != ZONE_LABEL && !pool.labels.contains(key));
    let mut variants = vec![Labels::default()];
    for key in crate::order::distinct(keys.into_iter()) {
        let mut values = open_values(pool, key, wishes);
        if values.is_empty() && listed_values(pool, key).is_none() {
            continue;
        }
        values.truncate(if wishes.mention(key) { MOST_VARIANTS } else { 1 });
        for labels in std::mem::take(&mut variants) {
            for value in &values {
                let mut labels = labels.clone();
                labels.insert(key, value.clone());
                variants.push(labels);
            }
        }
        variants.truncate(MOST_VARIANTS);
    }
    variants
}

/// The values that the pool allows for a label, with the one that it takes by itself first.
fn open_values(pool: &NodePool, key: &str, wishes: &Wishes) -> Vec<Name> {
    let mut values: Vec<Name> = match (key, listed_values(pool, key)) {
        (CAPACITY_TYPE_LABEL, Some(_)) => vec!["spot".into(), "on-demand".into(), "reserved".into()],
        (CAPACITY_TYPE_LABEL, None) => vec!["on-demand".into(), "spot".into()],
        (_, Some(listed)) => listed.to_vec(),
        (OS_LABEL, None) => vec!["linux".into()],
        (_, None) => {
            let wished = wishes.0.iter().filter(|(wished, operator, _)| **wished == *key && *operator == Operator::In);
            wished.flat_map(|(_, _, values)| values.iter().cloned()).collect()
        }
    };
    values.retain(|value| allows(pool, key, value));
    values
}
