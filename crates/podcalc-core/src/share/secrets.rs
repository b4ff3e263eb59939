//! Leaves out Secrets, literal `env` values and annotations that hold a copy of the object.
//!
//! The parsed tree decides what goes. An edit by lines keeps comments and layout, so it is used
//! whenever it parses to that same tree. Text that does not parse has only the edit by lines.

use super::tree::{self, Tree};
use super::{LeftOut, PLACEHOLDER, lines};

#[derive(Clone, Copy, PartialEq)]
pub enum Secrets {
    Dropped,
    NameOnly,
}

/// Charts spell it in several ways.
pub fn is_env(key: &str) -> bool {
    ["env", "envs", "envVars", "extraEnv", "extraEnvs", "extraEnvVars"].contains(&key)
}

pub fn is_copy_of_object(key: &str) -> bool {
    key.contains("last-applied") || ["kapp.k14s.io/original", "objectset.rio.cattle.io/applied"].contains(&key)
}

pub fn leave_out(text: &str, secrets: Secrets) -> (String, LeftOut) {
    let mut cleaner = Cleaner { secrets, left_out: LeftOut::default() };
    let text = lines::without_described_environment(text, &mut cleaner.left_out);
    let mut clean = String::new();
    for (stretch, is_document) in tree::stretches(&text) {
        clean += &match is_document.then(|| tree::parse(stretch)).flatten() {
            Some(trees) => cleaner.document(stretch, trees),
            None => lines::clean_unparsed(stretch, &mut cleaner.left_out),
        };
    }
    (clean, cleaner.left_out)
}

struct Cleaner {
    secrets: Secrets,
    left_out: LeftOut,
}

impl Cleaner {
    fn document(&mut self, text: &str, mut trees: Vec<Tree>) -> String {
        let before = self.left_out;
        trees.retain_mut(|tree| self.keep(tree, false));
        if self.left_out == before {
            return text.into();
        }
        if trees.is_empty() {
            return lines::SECRET_REMARK.into();
        }
        let edited = lines::without_values(text, &mut LeftOut::default());
        if tree::parse(&edited).as_ref() == Some(&trees) { edited } else { tree::write_all(&trees) }
    }

    /// Cleans `tree`, and says whether any of it stays. The items of a SecretList name no kind.
    fn keep(&mut self, tree: &mut Tree, in_secret_list: bool) -> bool {
        let holds_data = ["data", "stringData"].iter().any(|key| tree.get(key).is_some());
        // A reference to a Secret has a kind too, but neither data nor metadata.
        let is_object = holds_data || tree.get("metadata").is_some();
        let lost_its_kind = tree.kind().is_empty() && tree.get("stringData").is_some();
        if is_object && (in_secret_list || lost_its_kind || tree.kind().eq_ignore_ascii_case("Secret")) {
            self.left_out.secrets += 1;
            keep_only(tree, &["apiVersion", "kind", "metadata", "name", "namespace"]);
            return self.secrets == Secrets::NameOnly;
        }
        let in_secret_list = in_secret_list || tree.kind() == "SecretList";
        match tree {
            Tree::Scalar(_) => {}
            Tree::List(items) => items.retain_mut(|item| self.keep(item, in_secret_list)),
            Tree::Map(entries) => entries.retain_mut(|(key, value)| {
                // These only describe fields.
                if ["openAPIV3Schema", "fieldsV1"].contains(&key.as_str()) {
                    return true;
                }
                if is_env(key) {
                    self.left_out.env_values += blank_env(value);
                } else if is_copy_of_object(key) {
                    self.left_out.annotations += blank(value);
                }
                self.keep(value, in_secret_list)
            }),
        }
        true
    }
}

fn keep_only(tree: &mut Tree, keys: &[&str]) {
    if let Tree::Map(entries) = tree {
        entries.retain(|(key, _)| keys.contains(&key.as_str()));
        entries.iter_mut().for_each(|(_, value)| keep_only(value, keys));
    }
}

/// A list of `name` and `value`, a list of `NAME=value`, or a map from names. Gives how many values went.
fn blank_env(env: &mut Tree) -> usize {
    let variable = |variable: &mut Tree| match variable {
        Tree::Map(fields) => fields.iter_mut().filter(|(key, _)| key == "value").map(|(_, value)| blank(value)).sum(),
        other => blank(other),
    };
    match env {
        // One word is a label such as `env: prod`, but several lines are a list that a chart will paste in.
        Tree::Scalar(text) if text.contains("\\n") => blank(env),
        Tree::Scalar(_) => 0,
        Tree::List(items) => items.iter_mut().map(variable).sum(),
        Tree::Map(entries) => entries.iter_mut().map(|(_, value)| variable(value)).sum(),
    }
}

fn blank(value: &mut Tree) -> usize {
    if matches!(value, Tree::Scalar(text) if ["null", "\"\"", PLACEHOLDER].contains(&text.as_str())) {
        return 0;
    }
    *value = Tree::Scalar(PLACEHOLDER.into());
    1
}
