CTF2 ?= ctf2

all: logger metadata

metadata: metadata.tsdl
	"$(CTF2)" upgrade $< -o $@

# For CI, if `metadata` is committed: fails when it is not what metadata.tsdl gives.
check:
	"$(CTF2)" upgrade --check metadata.tsdl -o metadata

clean:
	rm -f logger metadata

.PHONY: all check clean
