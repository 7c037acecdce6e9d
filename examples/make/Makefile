CTF2 ?= ctf2

all: logger metadata

logger: logger.c ctf.c ctf.h
	$(CC) $(CFLAGS) logger.c ctf.c -o $@

# A file that has not changed keeps its time, hence the `touch`.
ctf.c ctf.h &: metadata.tsdl
	"$(CTF2)" generate --lang c $< -o .
	touch ctf.c ctf.h

metadata: metadata.tsdl
	"$(CTF2)" upgrade $< -o $@

# For CI, if the outputs are committed: fails when they are not what metadata.tsdl gives.
check:
	"$(CTF2)" generate --check --lang c metadata.tsdl -o .
	"$(CTF2)" upgrade --check metadata.tsdl -o metadata

clean:
	rm -f logger metadata ctf.c ctf.h

.PHONY: all check clean
