//! The preamble, and the extensions that it declares.

use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{At, Finding, Site, rules};
use ctf2_model::{Extensions, Preamble, Uuid};

use super::Validator;
use crate::{Dialect, example_templates};

rules! {
    /// The preamble declares an extension, and this toolkit supports none.
    ///
    /// An extension may change what the data streams mean, so a reader that lacks it must not
    /// decode them. The metadata is unsupported rather than invalid. Data that a reader may ignore
    /// belongs in `attributes`.
    UNSUPPORTED_EXTENSION = error("unsupported-extension", "CTF2-SPEC-2.0 §5.1").example(
        example_templates::FILE,
        r#"␞{"type": "preamble", "version": 2, "«extensions|attributes»": {"example.org": {"board": "rev-b"}}}
␞{"type": "data-stream-class"}
"#,
    );

    /// An extension is used that the preamble does not declare.
    ///
    /// A reader decides from the preamble alone whether it can read a trace.
    UNDECLARED_EXTENSION = error("undeclared-extension", "CTF2-SPEC-2.0 §5.1").example(
        example_templates::FRAGMENTS,
        r#"␞{"type": "data-stream-class", "«extensions|attributes»": {"example.org": {"core": 1}}}"#,
    );

    /// The metadata packets carry another UUID than the metadata in them.
    ///
    /// Both identify the same metadata stream, so one of them was probably copied from elsewhere.
    METADATA_PACKET_UUID = warning("metadata-packet-uuid", "CTF2-PMETA-1.0").example(
        "‹57 1d d1 75›⟦‹00›×20⟧‹70 04 00 00 70 04 00 00 00 00 00 02 00›□",
        r#"␞{"type":"preamble","version":2,"uuid":[«7|0»,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]}
␞{"type": "data-stream-class"}
"#,
    );
}

fn names(extensions: &Extensions) -> impl Iterator<Item = (String, String)> {
    extensions.iter().flat_map(|(namespace, names)| {
        names.iter().map(move |(name, _)| (namespace.to_owned(), name.to_owned()))
    })
}

fn at(site: Site, (namespace, name): (String, String)) -> At {
    At::Site(site, vec!["extensions".into(), namespace.into(), name.into()])
}

impl Validator {
    pub(super) fn preamble(&mut self, preamble: &Preamble, site: Site) {
        if self.trace.preamble_site.is_some() {
            return;
        }
        self.trace.preamble_site = Some(site);
        self.trace.uuid = preamble.uuid;
        self.trace.preamble_attributes = (&preamble.attributes).into();
        for extension in names(&preamble.extensions) {
            let (namespace, name) = (quoted(&extension.0), quoted(&extension.1));
            let message = format!("the extension {name} of {namespace} is not supported");
            let help = "it may change how data is decoded; if it does not, move it to `attributes`";
            let finding = Finding::new(&UNSUPPORTED_EXTENSION, message).help(help);
            self.report(finding.at(at(site, extension.clone())));
            self.declared_extensions.insert(extension.clone());
        }
    }

    #[inline]
    pub(super) fn check_extensions(&mut self, extensions: &Extensions, site: Site) {
        if !extensions.is_empty() {
            self.check_declared(extensions, site);
        }
    }

    fn check_declared(&mut self, extensions: &Extensions, site: Site) {
        let preamble = self.trace.preamble_site;
        if preamble.is_none_or(|preamble| self.reporter.is_placeholder(preamble, "extensions")) {
            return;
        }
        for extension in names(extensions) {
            if self.declared_extensions.insert(extension.clone()) {
                let (namespace, name) = (quoted(&extension.0), quoted(&extension.1));
                let message =
                    format!("the preamble does not declare the extension {name} of {namespace}");
                let help = "if readers may ignore it, move it to `attributes`";
                let finding = Finding::new(&UNDECLARED_EXTENSION, message).help(help);
                self.report(finding.at(at(site, extension.clone())));
            }
        }
    }

    pub(crate) fn check_packet_uuid(&mut self, in_packets: Uuid) {
        if let (Some(stated), Some(site), Dialect::Ctf2) =
            (self.trace.uuid, self.trace.preamble_site, self.dialect())
            && stated != in_packets
        {
            let message =
                format!("the UUID is {stated} here, but {in_packets} in the metadata packets");
            self.report(Finding::new(&METADATA_PACKET_UUID, message).at(site.property("uuid")));
        }
    }
}
