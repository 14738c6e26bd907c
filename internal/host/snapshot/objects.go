//go:build unix

package snapshot

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1" //nolint:gosec // it is how Git names objects
	"encoding/hex"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/acpbot/acpbot/internal/locale"
)

// A snapshot's tree holds the checkout's files in one directory, and its notes beside it.
const (
	filesDir  = "files/"
	notesFile = "notes"
)

// An objectID is Git's name for a blob or tree, in hexadecimal.
type objectID string

func (id objectID) valid() bool {
	raw, err := hex.DecodeString(string(id))
	return err == nil && len(raw) == sha1.Size
}

func blobID(content []byte) objectID {
	hash := sha1.New() //nolint:gosec // as above
	_, _ = fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return objectID(hex.EncodeToString(hash.Sum(nil)))
}

// A mode is the kind of a file, as Git spells it.
type mode string

const (
	plain      mode = "100644"
	executable mode = "100755"
	symlink    mode = "120000"
)

// A version is a file as a tree holds it. The zero value stands for no file.
type version struct {
	mode mode
	blob objectID
}

func (v version) exists() bool  { return v != version{} }
func (v version) regular() bool { return v.mode == plain || v.mode == executable }

func errGone() error { return locale.SnapshotGone.With(keepDays) }

// A reader fetches blobs.
type reader struct{ *conversation }

func (s *store) reader(ctx context.Context) reader {
	return reader{s.converse(ctx, "cat-file", "--batch")}
}

func (r reader) read(name objectID) ([]byte, error) {
	header, err := r.ask(string(name) + "\n")
	if err != nil {
		return nil, err
	}
	if len(header) != 3 {
		return nil, errGone()
	}
	size, err := strconv.Atoi(header[2])
	if err != nil {
		return nil, err
	}
	content := make([]byte, size+len("\n"))
	_, err = io.ReadFull(r.out, content)
	return content[:size], err
}

func (r reader) notes(tree objectID) (notes, error) {
	if !tree.valid() {
		return notes{}, errGone()
	}
	data, err := r.read(tree + ":" + notesFile)
	return parseNotes(data), err
}

// A builder makes a tree by editing another. Errors in writing to git surface in build.
type builder struct {
	*conversation
	base objectID
	// Removals go first, since a file may take the place of a directory.
	removals, additions bytes.Buffer
}

func (s *store) builder(ctx context.Context, base objectID) *builder {
	return &builder{conversation: s.converse(ctx, "fast-import", "--quiet", "--done", "--depth=0"), base: base}
}

func (b *builder) addBlob(content []byte) error {
	if err := b.start(); err != nil {
		return err
	}
	_, _ = fmt.Fprintf(b.in, "blob\ndata %d\n", len(content))
	_, _ = b.in.Write(content)
	return nil
}

// set puts a version whose blob has been added at a path in the tree.
func (b *builder) set(path string, v version) {
	if v.exists() {
		fmt.Fprintf(&b.additions, "M %s %s %s\n", v.mode, v.blob, quote(path))
	} else {
		fmt.Fprintf(&b.removals, "D %s\n", quote(path))
	}
}

func (b *builder) setNotes(encoded []byte) error {
	b.set(notesFile, version{plain, blobID(encoded)})
	return b.addBlob(encoded)
}

func (b *builder) build() (objectID, error) {
	if b.removals.Len()+b.additions.Len() == 0 {
		return b.base, nil
	}
	// The commit only carries the edits. Its branch is dropped, so git takes no lock that could go stale.
	request := "commit refs/building\ncommitter <> 0 +0000\ndata 0\n"
	if b.base != "" {
		request += "M 040000 " + string(b.base) + " \"\"\n"
	}
	answer, err := b.ask(request + b.removals.String() + b.additions.String() + "ls \"\"\n\nreset refs/building\n\ndone\n")
	if err := cmp.Or(err, b.close()); err != nil {
		return "", err
	}
	if len(answer) < 3 {
		return "", locale.SnapshotGitFailed.With(strings.Join(answer, " "))
	}
	return objectID(answer[2]), nil
}

// quote spells a path for fast-import.
func quote(path string) []byte {
	quoted := append(make([]byte, 0, len(path)+2), '"')
	for _, c := range []byte(path) {
		if c < ' ' || c == '"' || c == '\\' {
			quoted = fmt.Appendf(quoted, `\%03o`, c)
		} else {
			quoted = append(quoted, c)
		}
	}
	return append(quoted, '"')
}
