//! The members of enumerations.

use ctf2_diagnostics::Applicability::Unsafe;
use ctf2_diagnostics::wording::{counted, quoted};
use ctf2_diagnostics::{Finding, Site, rules};
use ctf2_model::proposal::{EnumMember, Members};
use ctf2_model::{Bits, Integer, IntegerRange, RangeSet};

use super::Checker;
use super::objects::Object;
use crate::json::fixes::swap_bounds;
use crate::proposal::bound::{Labels, Name};
use crate::proposal::example_templates;
use crate::proposal::ranges::{capacity, clipped};
use crate::proposal_sites::Underline;
use crate::rules::REVERSED_RANGE;

rules! {
    /// A member of an enumeration has a value that its size and signedness cannot hold.
    ///
    /// No field ever has that value, so the member or the field type has a slip in it.
    MEMBER_OUT_OF_RANGE = warning("member-out-of-range", "CTF2-PROP-1.0, tables 12 and 17").example(
        example_templates::FIELD_TYPE,
        r#"{"field-type": "enum", "size": 8, «|"signed": true, »"members": {"failure": [-1]}}"#,
    );
}

/// The layout of an enumeration, unless it is of variable length, and whether it is signed.
type Container = (Option<Bits>, bool);

impl<'m> Checker<'_, 'm> {
    /// The labels. The `container` is absent after an error in it.
    pub(super) fn labels(
        &mut self,
        object: Object,
        members: &'m Members,
        container: Option<Container>,
    ) -> Option<Labels<'m>> {
        let (map, mut labels) = (self.property(object, "members")?, Labels::default());
        for (text, values) in members.iter() {
            self.bytes += text.len() + 5;
            let site = self.session.origins.proposal.add(map, text.to_owned(), Underline::Key);
            let name = Name { text, site };
            match self.values(name, values, container) {
                Some(ranges) => labels.push(name, ranges),
                None => labels.is_partial = true,
            }
        }
        Some(labels)
    }

    fn values(
        &mut self,
        label: Name,
        values: &'m [EnumMember],
        container: Option<Container>,
    ) -> Option<RangeSet> {
        let bounds = values.iter().enumerate().map(|(index, value)| {
            let site = self.site(label.site, index);
            Some((site, self.bounds(value, site)?))
        });
        // Every value is checked, even after one that has an error.
        let bounds: Vec<_> = bounds.collect::<Vec<_>>().into_iter().collect::<Option<_>>()?;
        let container = container?;
        let is_held = |bounds: &[i128; 2]| bounds.iter().all(|&bound| holds(container, bound));
        if let Some((site, _)) = bounds.iter().find(|(_, it)| !is_held(it)) {
            self.report(out_of_range(label.text, container).at(*site));
        }
        let clip =
            |(_, [lower, upper]): (Site, [i128; 2])| clipped(lower, upper, readable(container));
        Some(bounds.into_iter().filter_map(clip).collect())
    }

    fn bounds(&mut self, value: &'m EnumMember, site: Site) -> Option<[i128; 2]> {
        let (lower, upper) = match value {
            EnumMember::Value(value) => {
                let value = self.stated(value, site);
                (value.clone(), value)
            }
            EnumMember::Range(range) => {
                let object = self.object(site, "range", &range.unknown);
                let lower = self.integer(object, "lower", &range.lower);
                lower.zip(self.integer(object, "upper", &range.upper))?
            }
        };
        if lower.number.exceeds(&upper.number) {
            let (lower, upper) = (lower.written(), upper.written());
            let message = format!("this range goes backwards, from {lower} to {upper}");
            let finding = Finding::new(&REVERSED_RANGE, message).at(site);
            return self
                .refuse(finding.help("swap `lower` and `upper`").fix_with(Unsafe, swap_bounds));
        }
        let bounds = [lower.number.saturated(), upper.number.saturated()];
        let mut widest = if Integer::new(bounds[0]).is_none() { lower } else { upper };
        widest.site = site;
        self.want_64_bits(&widest);
        Some(bounds)
    }
}

fn holds((bits, is_signed): Container, value: i128) -> bool {
    let magnitude_bits =
        i128::BITS - if value < 0 { value.leading_ones() } else { value.leading_zeros() };
    (is_signed || value >= 0)
        && bits.is_none_or(|it| u64::from(magnitude_bits) + u64::from(is_signed) <= it.length)
}

/// The values that ratified readers take in a mapping. Merely too wide for the size is fine.
fn readable((bits, is_signed): Container) -> IntegerRange {
    match is_signed && bits.is_none_or(|it| it.length > 64) {
        true => IntegerRange::new(Integer::MIN, Integer::MAX),
        false => capacity(None, is_signed),
    }
}

fn out_of_range(label: &str, (bits, is_signed): Container) -> Finding {
    let sign = if is_signed { "a signed" } else { "an unsigned" };
    let size = bits.map(|it| format!(" of {}", counted(it.length, "bit"))).unwrap_or_default();
    let message =
        format!("{} has a value that {sign} enumeration{size} cannot hold", quoted(label));
    let finding = Finding::new(&MEMBER_OUT_OF_RANGE, message);
    match bits.filter(|it| it.length <= 64).map(|it| capacity(Some(it.length), is_signed)) {
        Some(IntegerRange { lower, upper }) => {
            finding.help(format!("its values go from {lower} to {upper}"))
        }
        None => finding,
    }
}
