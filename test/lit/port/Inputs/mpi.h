// As much of MPI as ../messages.c uses. No system folder has this header.
typedef struct Request *MPI_Request;
int MPI_Irecv(void *buffer, int count, int type, int source, int tag, int ranks,
              MPI_Request *request);
int MPI_Wait(MPI_Request *request, void *status);
