package gateway

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"

	"github.com/acpbot/acpbot/internal/jsoncount"
	"github.com/acpbot/acpbot/internal/locale"
)

func read[In any](r *http.Request) (in In, err error) {
	decoder := json.NewDecoder(&countedBody{Reader: r.Body})
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&in)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); err != nil && !tooLarge && !errors.Is(err, locale.TooManyValues) {
		err = locale.BadRequest.With(err.Error())
	}
	return in, err
}

// maxValues bounds what a body of many small values takes once it is decoded.
const maxValues = 10_000

// A countedBody fails as soon as it has more than maxValues.
type countedBody struct {
	io.Reader
	values jsoncount.Counter
}

func (b *countedBody) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if b.values.Add(p[:n]) >= maxValues {
		return 0, locale.TooManyValues.With(maxValues)
	}
	return n, err
}

// count reads a parameter of the query that counts something. A missing one is zero.
func (r *request) count(name string) (int64, error) {
	n, err := strconv.ParseUint(cmp.Or(r.http.URL.Query().Get(name), "0"), 10, 63)
	if err != nil {
		return 0, locale.BadRequest.With(name + ": " + err.Error())
	}
	return int64(n), nil
}

const defaultPage, maxPage = 200, 1000

// paging reads which part of a list is wanted.
func (r *request) paging() (before int64, limit int, err error) {
	before, badPlace := r.count("before")
	asked, badLimit := r.count("limit")
	return before, int(min(cmp.Or(asked, defaultPage), maxPage)), cmp.Or(badPlace, badLimit)
}
