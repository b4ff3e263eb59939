//! The names that occur in more than one namespace, which a sentence must give with their namespace.

use std::collections::{HashMap, HashSet};

use super::{Inventory, Name, Workload};

#[derive(Clone, Debug)]
pub(super) struct Namesakes {
    of_workloads: HashSet<Name>,
    /// Apart from the workloads, because an event has a namespace where its pod's manifest may leave it out.
    of_involved_objects: HashSet<Name>,
}

impl Namesakes {
    pub fn new(inventory: &Inventory) -> Self {
        let mut workloads = inventory.workloads.iter().map(|workload| (workload.namespace(), &workload.meta.name));
        let subjects = inventory.symptoms.iter().map(|symptom| &symptom.subject);
        let mut involved = subjects.filter_map(|subject| Some((subject.namespace.as_deref()?, &subject.name)));
        Self {
            of_workloads: in_several_namespaces(&mut workloads),
            of_involved_objects: in_several_namespaces(&mut involved),
        }
    }
}

fn in_several_namespaces(objects: &mut dyn Iterator<Item = (&str, &Name)>) -> HashSet<Name> {
    let (mut first_namespaces, mut names) = (HashMap::new(), HashSet::new());
    for (namespace, name) in objects {
        if *first_namespaces.entry(name).or_insert(namespace) != namespace {
            names.insert(name.clone());
        }
    }
    names
}

impl Inventory {
    /// `web`, or `prod/web` if another namespace has a `web` too.
    pub fn unambiguous_name(&self, workload: &Workload) -> String {
        if !self.namespaced().namesakes(self).of_workloads.contains(&workload.meta.name) {
            return workload.name();
        }
        format!("{}/{}", workload.namespace(), workload.name())
    }

    /// The same for an object that the cluster reported on.
    pub fn unambiguous_involved_name(&self, namespace: Option<&str>, name: &str) -> String {
        let Namesakes { of_workloads, of_involved_objects } = self.namespaced().namesakes(self);
        match namespace {
            Some(namespace) if of_workloads.contains(name) || of_involved_objects.contains(name) => {
                format!("{namespace}/{name}")
            }
            _ => name.into(),
        }
    }
}
