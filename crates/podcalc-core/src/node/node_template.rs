//! A node built from a provider and a size, written out as the YAML that a user would paste.

use std::fmt::Write;
use std::sync::Arc;

use podcalc_yaml::{Markup, closest, code, markup, quoted};

use super::instances;
use super::mig::Card;
use super::presets::{GI, MI, Size};
use crate::model::{self, Documents, HOSTNAME_LABEL, ZONE_LABEL};
use crate::options::{NewNode, Provider};
use crate::order::Order;
use crate::quantity::Quantity;
use crate::source::Source;

const DISK_BYTES: i128 = 100 * GI;
const ZONES: [&str; 3] = ["zone-a", "zone-b", "zone-c"];

#[derive(Clone, Debug)]
pub struct NodeTemplate {
    pub spec: NewNode,
    pub provider: Provider,
    pub gpus: u32,
    instance: Option<&'static str>,
    size: Size,
    pub card: Option<&'static Card>,
    /// Indices into the card's profiles.
    layout: Vec<usize>,
}

impl NodeTemplate {
    pub fn new(spec: &NewNode) -> Result<Self, Markup> {
        let instance = spec
            .instance
            .as_deref()
            .map(|name| instances::named(name).ok_or_else(|| unknown_instance(name)))
            .transpose()?;
        let instance = instance.as_ref();
        let provider = spec.provider.or(instance.map(|instance| instance.provider)).unwrap_or_default();
        let within = |what: &str, value: Option<u32>, most: u32| {
            value
                .filter(|value| (1..=most).contains(value))
                .map(i128::from)
                .ok_or_else(|| format!("A new node needs {what} from 1 to {most}."))
        };
        let size = Size {
            cpus: within("a number of CPUs", spec.cpus.or(instance.map(|instance| instance.cpus)), 4096)?,
            memory: within("GiB of memory", spec.memory_gib.or(instance.map(|instance| instance.memory_gib)), 65_536)?
                * GI,
            disk: DISK_BYTES,
            max_pods: match spec
                .max_pods
                .or(instance.filter(|_| provider == Provider::Eks).and_then(|instance| instance.max_pods))
            {
                None => provider.default_max_pods(),
                pods => within("pod slots", pods, 10_000)?,
            },
            is_shared_core: instance.is_some_and(|instance| ["e2-small", "e2-medium"].contains(&instance.name)),
        };
        let gpus = spec.gpus.or(instance.map(|instance| instance.gpus)).unwrap_or(0).min(64);
        let card = spec
            .gpu_model
            .as_deref()
            .or(instance.map(|instance| instance.gpu_model))
            .and_then(Card::named)
            .filter(|_| gpus > 0);
        Ok(Self {
            spec: spec.clone(),
            provider,
            gpus,
            instance: instance.map(|instance| instance.name),
            size,
            card,
            layout: layout(spec, card)?,
        })
    }

    /// The same node, with nothing left to its instance type but the name.
    pub fn resolved(&self) -> NewNode {
        NewNode {
            provider: Some(self.provider),
            cpus: Some(self.size.cpus as u32),
            memory_gib: Some((self.size.memory / GI) as u32),
            max_pods: Some(self.size.max_pods as u32),
            gpus: Some(self.gpus),
            gpu_model: self.card.map(|card| card.name.into()),
            ..self.spec.clone()
        }
    }

    pub fn cpus(&self) -> Quantity {
        Quantity::from_units(self.size.cpus)
    }

    pub fn nominal_memory(&self) -> Quantity {
        Quantity::from_bytes(self.size.memory)
    }

    pub fn size(&self) -> String {
        let gpus = if self.gpus > 0 { format!(", {}", podcalc_yaml::count(self.gpus, "GPU")) } else { String::new() };
        format!("{}, {} GiB{gpus}", podcalc_yaml::count(self.size.cpus, "CPU"), self.size.memory / GI)
    }

    /// A name that is also a valid prefix for a node's.
    pub fn name(&self) -> String {
        self.instance.map_or_else(
            || format!("{}-{}x{}", self.provider.title().to_lowercase(), self.size.cpus, self.size.memory / GI),
            String::from,
        )
    }

    fn node_name(&self, number: usize) -> String {
        format!("{}-{number}", self.name().to_lowercase().replace(['.', '_'], "-"))
    }

    /// `count` Node documents, in three zones by turns, under names that `is_taken` leaves free.
    pub fn yaml(&self, count: usize, is_taken: impl Fn(&str) -> bool) -> String {
        let (size, provider) = (self.size, self.provider);
        let reserved = provider.reservation(size);
        let capacity = [size.cpus * 1000, provider.memory_capacity(size.memory), size.disk];
        let amounts = |[cpu, memory, disk]: [i128; 3]| {
            let (cpu, memory) = (Quantity::from_milli(cpu), memory / 1024);
            let mut text = format!(
                "    cpu: \"{cpu}\"\n    memory: {memory}Ki\n    ephemeral-storage: \"{}\"\n    pods: \"{}\"\n",
                Quantity::from_bytes(disk),
                size.max_pods
            );
            self.devices().iter().for_each(|(resource, count)| _ = writeln!(text, "    {resource}: \"{count}\""));
            text
        };
        let status = format!(
            "status:\n  capacity:\n{}  allocatable:\n{}",
            amounts(capacity),
            amounts(reserved.allocatable(capacity))
        );
        let mut labels = String::from("    kubernetes.io/os: linux\n    kubernetes.io/arch: amd64\n");
        self.instance.iter().for_each(|name| _ = writeln!(labels, "    node.kubernetes.io/instance-type: {name}"));
        self.card.iter().for_each(|card| {
            _ = writeln!(
                labels,
                "    nvidia.com/gpu.product: {}\n    nvidia.com/gpu.count: \"{}\"",
                card.name, self.gpus
            )
        });

        let numbers = (1..).filter(|number| !is_taken(&self.node_name(*number))).take(count);
        let documents: Vec<String> = numbers.map(|number| {
            let (name, zone) = (self.node_name(number), ZONES[(number - 1) % ZONES.len()]);
            format!("apiVersion: v1\nkind: Node\nmetadata:\n  name: {name}\n  labels:\n    {HOSTNAME_LABEL}: {name}\n    {ZONE_LABEL}: {zone}\n{labels}{status}")
        }).collect();
        let kept =
            format!("{}m of CPU and {}Mi of memory", reserved.cpu, (reserved.memory + reserved.memory_threshold) / MI);
        format!(
            "# An estimate for {}: {}.\n# It keeps {kept}, by\n# {}.\n{}",
            provider.title(),
            self.size(),
            provider.source(),
            documents.join("---\n")
        )
    }

    /// The nodes that [`Self::yaml`] writes, read back once and then copied.
    pub fn nodes(&self, count: usize) -> Vec<Arc<model::Node>> {
        let (read, _) = Documents::default().read(&[Source::new(&self.yaml(1, |_| false))], None);
        let copy = |first: &model::Node, number: usize| {
            let mut node = first.clone();
            node.meta.name = self.node_name(number).into();
            node.meta.labels.insert(HOSTNAME_LABEL, node.meta.name.clone());
            node.meta.labels.insert(ZONE_LABEL, ZONES[(number - 1) % ZONES.len()].into());
            Arc::new(node)
        };
        read.nodes.iter().flat_map(|first| (1..=count).map(|number| copy(first, number))).collect()
    }

    /// What the device plugin advertises.
    fn devices(&self) -> Vec<(String, u32)> {
        let Some(card) = self.card.filter(|_| !self.layout.is_empty() && !self.spec.mig_single) else {
            return Vec::from_iter(
                (self.gpus > 0).then(|| ("nvidia.com/gpu".into(), self.gpus * self.layout.len().max(1) as u32)),
            );
        };
        self.layout
            .chunk_by(|a, b| a == b)
            .map(|same| (format!("nvidia.com/mig-{}", card.profiles[same[0]]), self.gpus * same.len() as u32))
            .collect()
    }
}

fn unknown_instance(name: &str) -> Markup {
    let names: Vec<&str> = instances::all().map(|instance| instance.name).collect();
    let hint = closest(name, &names)
        .map_or_else(|| "Give its CPUs and memory instead.".into(), |meant| markup!["Did you mean ", code(meant), "?"]);
    markup!["podcalc does not know the instance type ", quoted(name), ". ", hint]
}

fn layout(spec: &NewNode, card: Option<&Card>) -> Result<Vec<usize>, Markup> {
    if spec.mig_layout.is_empty() {
        return Ok(Vec::new());
    }
    let card = card.ok_or("A MIG layout needs at least one A100-40GB, A100-80GB, H100-80GB or A30.")?;
    let profile = |name: &String| {
        card.profile(name).ok_or_else(|| {
            markup!["The ", card.name, " has no profile ", quoted(name), ". It has ", card.profiles.join(", "), "."]
        })
    };
    let mut layout = spec.mig_layout.iter().map(profile).collect::<Result<Vec<_>, _>>()?;
    layout.order();
    if !card.holds(&layout) {
        return Err(markup![
            "These profiles do not fit on one ",
            card.name,
            " together: their memory slices would overlap."
        ]);
    }
    if spec.mig_single && layout.first() != layout.last() {
        return Err(markup!["The ", code("single"), " strategy needs every instance to have the same profile."]);
    }
    Ok(layout)
}
