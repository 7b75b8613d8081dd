// Each kind of constructor and destructor in one file, so that each section is named twice.
#include <stdio.h>

__attribute__((constructor(300))) static void Second() { puts("second"); }
__attribute__((constructor(200))) static void First() { puts("first"); }
__attribute__((constructor)) static void Attribute() { puts("attribute"); }
__attribute__((destructor(200))) static void Last() { puts("last"); }
__attribute__((destructor)) static void Destructor() { puts("destructor"); }
__attribute__((constructor)) static void Again() { puts("again"); }
static int object = puts("object");

int main() { puts("main"); }
