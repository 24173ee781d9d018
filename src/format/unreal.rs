//! Unreal's text for a vector or a rotator, as its editor copies and pastes them.

/// Three named numbers: `(X=1,Y=2,Z=3)`, or by their initials, as in `P=1 Y=2 R=3`.
pub fn read_triple(text: &str, names: &[&str; 3]) -> Option<[f64; 3]> {
    let mut words = text.split(|c: char| "(),=".contains(c) || c.is_whitespace()).filter(|word| !word.is_empty());
    let mut parts = [None; 3];
    while let Some(word) = words.next() {
        let is_named = |name: &&str| word.eq_ignore_ascii_case(name) || word.eq_ignore_ascii_case(&name[..1]);
        if parts[names.iter().position(is_named)?].replace(words.next()?.parse().ok()?).is_some() {
            return None;
        }
    }
    Some([parts[0]?, parts[1]?, parts[2]?])
}
