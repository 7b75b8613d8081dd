"""Unpacks a part of the pinned toolchain, so that it works from any folder. It loads in any Bazel."""

load("//tf_targets/private:platforms.bzl", "BUILDER", "PLATFORMS")
load("//tf_targets/private/fetch:conda.bzl", "unpack_conda")
load("//tf_targets/private/fetch:registry.bzl", "run")
load(":pins.bzl", "PARTS")

# What conda would do on installing each kind of part, and the names that builds look for.
_FINISH = {
    # TensorFlow up to 1.13 looks in lib64.
    "cudnn": "ln -s lib lib64",
    "gcc": """
# The specs would put the folder of conda-forge's own build into each program's search path.
rm -f lib/gcc/TRIPLE/*/specs
find share -name RUNTIME.LIBRARY.EXCEPTION -exec cp {} LICENSE.runtime ';' || :
rm -rf share TRIPLE/sysroot/usr/share TRIPLE/sysroot/usr/lib64/locale TRIPLE/sysroot/usr/lib64/gconv
find . -xtype l -delete
# In a sandbox of links, ld does not see that these scripts are inside the sysroot.
sed -i -E 's, (/usr)?/lib(64)?/, ,g' TRIPLE/sysroot/usr/lib64/libc.so TRIPLE/sysroot/usr/lib64/libpthread.so
# A C archive holds this runtime, whose debug information would be a third of its bytes.
find . -type f '(' -name libstdc++.a -o -name 'libgcc*.a' ')' -exec bin/TRIPLE-strip -gD {} +
cd bin
for tool in ar as cpp dwp gcov ld ld.bfd ld.gold nm objcopy objdump strip; do ln -sf TRIPLE-$tool $tool; done
# Through a link, GCC would name other header folders when asked than when it compiles.
# Without the macro, glibc 2.17 hides PRId64 and its like from C++.
for tool in gcc g++; do
  printf '#!/bin/sh\\nexec "${0%%/*}/TRIPLE-%s" -D__STDC_FORMAT_MACROS= "$@"\\n' $tool >$tool
  chmod +x $tool
done
# GCC 7 lists constructors in .ctors, which programs that lld links never run. So each temporary
# file of assembly gets today's sections.
if [ -d ../lib/gcc/TRIPLE/7.* ]; then
  mv TRIPLE-as assembler
  cat >TRIPLE-as <<'END'
#!/bin/sh
for file; do :; done
case $file in */cc??????.s) sed -i -e 's/^\\t.section\\t.ctors,.*/.section .init_array,"aw"/' -e 's/^\\t.section\\t.dtors,.*/.section .fini_array,"aw"/' "$file" ;; esac
exec "$(dirname "$(readlink -f "$0")")/assembler" "$@"
END
  chmod +x TRIPLE-as
  ln -sf ../../bin/TRIPLE-as ../TRIPLE/bin/as
fi
""",
    "mingw": """
rm -f lib/gcc/TRIPLE/*/specs
find share -name RUNTIME.LIBRARY.EXCEPTION -exec cp {} LICENSE.runtime ';'
cp info/licenses/COPYING.MinGW-w64/*.txt .
mv bin/lld bin/TRIPLE-lld
ln -s ../../bin/TRIPLE-lld TRIPLE/bin/ld.lld
rm -rf include info share
find . -xtype l -delete
""",
    "python": """
cp -R site-packages/. lib/python3.?/site-packages/
rm -r site-packages
# For PATH, where `python3` must stay the machine's, which has pip.
mkdir shim
ln -s ../bin/python shim/python
""",
    "qemu": "rm -rf include share",
    "zip": "",
}

def unpack_part(repository_ctx, part, folder, triple = PLATFORMS[BUILDER]["triple"]):
    """Fills a folder of the repository.

    Args:
      repository_ctx: The context of a rule with `DOWNLOAD_ATTRS`.
      part: Its name in pins.bzl, such as "gcc-7.5".
      folder: Its place in the repository.
      triple: For a GCC, what it compiles for.
    """
    if part not in PARTS:
        fail("No %r is pinned. Fix: use one of %s." % (part, ", ".join(PARTS.keys())))
    if repository_ctx.execute(["uname", "-sm"]).stdout.strip() != "Linux x86_64":
        fail("The pinned toolchain runs only on x86-64 Linux. Fix: run `tflibs gen --toolchain host`.")
    for pin in PARTS[part]:
        # These have their licences only there.
        unpack_conda(repository_ctx, pin, folder, with_info = pin.file.startswith("mingw-w64"))
    script = 'cd "$0"\n' + _FINISH[part.partition("-")[0]].replace("TRIPLE", triple)
    run(repository_ctx, ["sh", "-ec", script, folder], "Could not set up %s. Fix: run `bazel clean --expunge`." % part)
