/* Apart from run_model.c, so that the model can run inside a shared library too. */
int run_model(int argc, char** argv);

int main(int argc, char** argv) { return run_model(argc, argv); }
