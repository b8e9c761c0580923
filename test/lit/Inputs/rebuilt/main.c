void inArchive(int *data, int index), inShared(int *data, int index);

int main(void) {
  int data[8] = {0};
  inArchive(data, 4);
  inShared(data, 4);
}
