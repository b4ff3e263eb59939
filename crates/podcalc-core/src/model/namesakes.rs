//! The names that occur in more than one namespace, which a sentence must give with their namespace.

use std::sync::OnceLock;

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

use super::{Inventory, Name, Workload};

/// Each set is made when it is first needed.
#[derive(Clone, Debug, Default)]
pub(super) struct Namesakes {
    /// Most sentences are about one of these, and most of a cluster is not.
    of_ownerless_workloads: OnceLock<HashSet<Name>>,
    of_workloads: OnceLock<HashSet<Name>>,
    /// Apart from the workloads, because an event has a namespace where its pod's manifest may leave it out.
    of_involved_objects: OnceLock<HashSet<Name>>,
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
        if !self.workload_namesakes(workload.meta.owner.is_some()).contains(&workload.meta.name) {
            return workload.name();
        }
        format!("{}/{}", workload.namespace(), workload.name())
    }

    /// The same for an object that the cluster reported on.
    pub fn unambiguous_involved_name(&self, namespace: Option<&str>, name: &str) -> String {
        let of_involved_objects = self.namespaced().namesakes.of_involved_objects.get_or_init(|| {
            let subjects = self.symptoms.iter().map(|symptom| &symptom.subject);
            let involved = subjects.filter_map(|it| Some((it.namespace.as_deref()?, &it.name)));
            let pasted = self.workloads.iter().filter_map(|it| Some((it.meta.namespace.as_deref()?, &it.meta.name)));
            in_several_namespaces(&mut involved.chain(pasted))
        });
        match namespace {
            Some(namespace) if self.workload_namesakes(true).contains(name) || of_involved_objects.contains(name) => {
                format!("{namespace}/{name}")
            }
            _ => name.into(),
        }
    }

    fn workload_namesakes(&self, includes_owned: bool) -> &HashSet<Name> {
        let namesakes = &self.namespaced().namesakes;
        let names = if includes_owned { &namesakes.of_workloads } else { &namesakes.of_ownerless_workloads };
        names.get_or_init(|| {
            let workloads = self.workloads.iter().filter(|workload| includes_owned || workload.meta.owner.is_none());
            in_several_namespaces(&mut workloads.map(|workload| (workload.namespace(), &workload.meta.name)))
        })
    }
}
