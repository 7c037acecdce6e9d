//! Upgrades CTF 1.8 metadata (TSDL) to CTF 2, in a build script or a program.
