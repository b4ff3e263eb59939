//! A change to a manifest, said in terms of its structure.

use crate::model::{Amount, Container, InsertionPoint, PodSpec, Requirements, Side};
use crate::order::Order;
use crate::pod::{Change, Holder};
use podcalc_yaml::{SourceMap, Step, TextEdit, Yaml};

#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    pub(super) steps: Vec<Step>,
}

/// One amount to write into a `resources` block.
pub(super) type Setting<'a> = (Side, &'a str, String);

impl Fix {
    pub fn applies(&self, map: &SourceMap) -> bool {
        self.steps.iter().all(|step| step.applies(map))
    }

    /// In input order.
    pub fn edits(&self, map: &SourceMap) -> Option<Vec<TextEdit>> {
        let mut edits: Vec<_> = self.steps.iter().map(|step| step.text_edit(map)).collect::<Option<_>>()?;
        edits.order_by_key(|edit| (edit.line, edit.column));
        Some(edits)
    }

    pub(super) fn new(title: impl Into<String>, steps: Vec<Step>) -> Self {
        Self { title: title.into(), steps }
    }

    pub(super) fn replace<'a>(amounts: impl IntoIterator<Item = (&'a Amount, String)>) -> Self {
        let (steps, mut written): (_, Vec<_>) =
            amounts.into_iter().map(|(amount, with)| (Step::Replace(amount.span, Yaml::text(&with)), with)).unzip();
        written.dedup();
        Self::new(format!("Write {}", written.join(" and ")), steps)
    }

    /// `container` is as it was written, without defaults.
    pub(super) fn set(title: impl Into<String>, container: &Container, settings: &[Setting<'_>]) -> Option<Self> {
        Some(Self::new(
            title,
            steps(&container.resources, container.site, settings).filter(|_| !container.is_injected)?,
        ))
    }

    /// `spec` is as it was written.
    pub fn guarantee(spec: &PodSpec, changes: &[Change]) -> Option<Self> {
        let of_holder = |changes: &[Change]| {
            let settings: Vec<Setting<'_>> = changes
                .iter()
                .flat_map(|change| change.sides.iter().map(|side| (*side, change.resource, change.to.to_string())))
                .collect();
            let site = match changes[0].holder {
                Holder::Pod => spec.site,
                Holder::Container(index) => spec.containers.get(index).filter(|container| !container.is_injected)?.site,
            };
            steps(changes[0].holder.block(spec)?, site, &settings)
        };
        let steps: Option<Vec<_>> = changes.chunk_by(|a, b| a.holder == b.holder).map(of_holder).collect();
        Some(Self::new("Make it Guaranteed", steps.filter(|steps| !steps.is_empty())?.concat()))
    }
}

/// Replaces the amounts that are there, and adds the others under whichever keys exist.
fn steps(block: &Requirements, owner: Option<InsertionPoint>, settings: &[Setting<'_>]) -> Option<Vec<Step>> {
    let [of_block, of_requests, of_limits] = block.sites;
    let (mut steps, mut new_sides) = (Vec::new(), Vec::new());
    for (side, site) in [(Side::Requests, of_requests), (Side::Limits, of_limits)] {
        let mut added = Vec::new();
        for (_, resource, value) in settings.iter().filter(|(wanted, ..)| *wanted == side) {
            match block.side(side).get(resource) {
                Some(written) => steps.push(Step::Replace(written.span, Yaml::text(value))),
                None => added.push((resource.to_string(), Yaml::text(value))),
            }
        }
        match site {
            _ if added.is_empty() => {}
            Some(site) => steps.push(Step::Insert(site, added)),
            None => new_sides.push((side.key().into(), Yaml::Map(added))),
        }
    }
    match of_block {
        _ if new_sides.is_empty() => {}
        Some(site) => steps.push(Step::Insert(site, new_sides)),
        None => steps.push(Step::Insert(owner?, vec![("resources".into(), Yaml::Map(new_sides))])),
    }
    Some(steps)
}
