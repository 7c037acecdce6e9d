#![no_main]

ctf2_fuzz::target!(resync);
