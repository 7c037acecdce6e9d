//! `ctf2_convert`.

use ctf2_convert::{Converted, to_proposal, to_ratified};
use ctf2_model::{Metadata, proposal};
use ctf2_validate::Report;

use crate::prelude::*;

types! {
    Converted<Impl::Unbounded>: Sized {
        fields metadata: Impl::Unbounded, report: Report;
    }
    Converted<Impl::Clone>: Clone {}
    Converted<Impl::Debug>: Debug {}
    Converted<Impl::Send>: Send {}
    Converted<Impl::Sync>: Sync {}
}

functions! {
    to_proposal: fn(&Metadata) -> Result<Converted<proposal::Metadata>, Report>;
    to_ratified: fn(&proposal::Metadata) -> Result<Converted<Metadata>, Report>;
}

same_types! {
    ctf2_convert::Report = ctf2_validate::Report;
}
