//! What a mistyped quantity probably meant.

use super::{CPU, parse};

/// Spellings that the writer may have had in mind, likeliest first.
pub fn suggest(resource: &str, typed: &str) -> Vec<String> {
    let compact: String = typed.chars().filter(|c| !c.is_whitespace() && *c != '_').map(narrow_digit).collect();
    let split = compact.find(|c: char| !c.is_ascii_digit() && c != '.' && c != ',').unwrap_or(compact.len());
    let (number, unit) = compact.split_at(split);
    if number.is_empty() {
        return Vec::new();
    }
    let suffixes = suffixes(resource, &unit.to_lowercase());
    let spellings = numbers(number).into_iter().flat_map(|n| suffixes.iter().map(move |suffix| format!("{n}{suffix}")));
    spellings.filter(|spelling| parse(spelling).is_ok()).take(2).collect()
}

fn narrow_digit(c: char) -> char {
    match c {
        '０'..='９' => char::from(b'0' + (c as u32 - '０' as u32) as u8),
        _ => c,
    }
}

/// A comma before three digits may group thousands or mark the decimals.
fn numbers(typed: &str) -> Vec<String> {
    let groups_thousands = !typed.starts_with('0') && typed.split(',').skip(1).all(|group| group.len() == 3);
    match typed.contains(',') {
        false => vec![typed.into()],
        true if groups_thousands => vec![typed.replace(',', ""), typed.replace(',', ".")],
        true => vec![typed.replace(',', ".")],
    }
}

fn suffixes(resource: &str, unit: &str) -> &'static [&'static str] {
    if resource == CPU {
        return match unit.trim_end_matches('s') {
            "" | "c" | "core" | "cpu" | "vcpu" | "vcore" => &[""],
            "m" | "mc" | "mi" | "mcpu" | "mcore" | "milli" | "millicore" | "millicpu" => &["m"],
            "µ" | "μ" => &["u"],
            _ => &[],
        };
    }
    match unit.trim_end_matches("ytes").trim_end_matches(['b', 'o']) {
        "" => &[""],
        "k" => &["Ki", "k"],
        "m" => &["Mi", "M"],
        "g" => &["Gi", "G"],
        "t" => &["Ti", "T"],
        "ki" => &["Ki"],
        "mi" => &["Mi"],
        "gi" => &["Gi"],
        "ti" => &["Ti"],
        _ => &[],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_slips_get_a_suggestion() {
        assert_eq!(suggest("memory", "512MB"), ["512Mi", "512M"]);
        assert_eq!(suggest("memory", "1,5 GiB"), ["1.5Gi"]);
        assert_eq!(suggest("cpu", "0,5"), ["0.5"]);
        assert_eq!(suggest("cpu", "1,500m"), ["1500m", "1.500m"]);
        assert_eq!(suggest("cpu", "2 cores"), ["2"]);
        assert_eq!(suggest("cpu", "unlimited"), [""; 0]);
    }
}
