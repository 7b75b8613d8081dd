#   PKG_CONFIG_PATH=path/to/sdk/lib/pkgconfig make [STATIC=1]
suffix := $(if $(STATIC),_static)

all: predict_c predict_cc bundle_cc

predict_c: predict.c
	$(CC) $(CFLAGS) -pthread -o $@ $< $(LDFLAGS) $(shell pkg-config --cflags --libs tensorflow$(suffix))

# tflibs/model.hpp needs only the C library.
predict_cc: predict.cc
	$(CXX) $(CXXFLAGS) -pthread -o $@ $< $(LDFLAGS) $(shell pkg-config --cflags --libs tensorflow$(suffix))

bundle_cc: bundle.cc
	$(CXX) $(CXXFLAGS) -pthread -o $@ $< $(LDFLAGS) $(shell pkg-config --cflags --libs tensorflow_cc$(suffix))

.PHONY: all
