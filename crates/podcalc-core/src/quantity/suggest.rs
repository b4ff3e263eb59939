//! What a mistyped quantity probably meant.

use super::{CPU, parse_quantity};

const MOST_SUGGESTIONS: usize = 2;

/// Spellings that the writer may have had in mind, likeliest first.
pub fn suggest(resource: &str, typed: &str) -> Vec<String> {
    let compact: String = typed.chars().filter(|c| !c.is_whitespace() && *c != '_').map(to_ascii_digit).collect();
    let unit = compact.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ',');
    let number = &compact[..compact.len() - unit.len()];
    let mut suggestions = Vec::new();
    if number.is_empty() {
        return suggestions;
    }
    for number in numbers(number) {
        for suffix in suffixes(resource, &unit.to_lowercase()) {
            let spelling = format!("{number}{suffix}");
            if parse_quantity(&spelling).is_ok() {
                suggestions.push(spelling);
            }
        }
    }
    suggestions.truncate(MOST_SUGGESTIONS);
    suggestions
}

/// East Asian keyboards type full-width digits. Any other character stays as it is.
fn to_ascii_digit(c: char) -> char {
    match c {
        '０'..='９' => char::from(b'0' + (c as u32 - '０' as u32) as u8),
        _ => c,
    }
}

/// A comma before three digits may group thousands or mark the decimals.
fn numbers(typed: &str) -> Vec<String> {
    if !typed.contains(',') {
        return vec![typed.into()];
    }
    let with_decimal_point = typed.replace(',', ".");
    let may_group_thousands = !typed.starts_with('0') && typed.split(',').skip(1).all(|group| group.len() == 3);
    if may_group_thousands { vec![typed.replace(',', ""), with_decimal_point] } else { vec![with_decimal_point] }
}

/// The suffixes that a unit in lower case may stand for.
fn suffixes(resource: &str, unit: &str) -> &'static [&'static str] {
    if resource == CPU {
        return match unit.trim_end_matches('s') {
            "" | "c" | "core" | "cpu" | "vcpu" | "vcore" => &[""],
            "m" | "mc" | "mi" | "mcpu" | "mcore" | "milli" | "millicore" | "millicpu" => &["m"],
            "µ" | "μ" => &["u"],
            _ => &[],
        };
    }
    // French writes `Mo` and `Go`, for octets.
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
    fn common_mistakes_get_a_suggestion() {
        assert_eq!(suggest("memory", "512MB"), ["512Mi", "512M"]);
        assert_eq!(suggest("memory", "1,5 GiB"), ["1.5Gi"]);
        assert_eq!(suggest("cpu", "0,5"), ["0.5"]);
        assert_eq!(suggest("cpu", "1,500m"), ["1500m", "1.500m"]);
        assert_eq!(suggest("cpu", "2 cores"), ["2"]);
        assert_eq!(suggest("cpu", "unlimited"), [""; 0]);
    }
}
